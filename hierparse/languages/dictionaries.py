"""The dictionaries of simplemma, from words to lemmas."""

from collections.abc import Mapping

from hierparse.languages.recent import RecentLanguages

_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "sme": "se"}

_opened: RecentLanguages[Mapping[str, str]] = RecentLanguages()


def dictionary_of(language: str) -> Mapping[str, str]:
    """The dictionary is opened on first use, and is empty for a language that simplemma lacks."""
    return _opened.get(_SIMPLEMMA_CODES.get(language, language), _open) if language else {}


def _open(code: str) -> Mapping[str, str]:
    """The first use on a machine builds a trie in the user's cache, which then opens at once."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    try:
        return TrieDictionaryFactory(cache_max_size=0).get_dictionary(code)
    except ValueError:
        return {}
