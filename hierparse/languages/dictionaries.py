"""The dictionaries of simplemma, from words to lemmas."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from hierparse.languages.recent import RecentLanguages

_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "sme": "se"}
# By language, the dictionary's lemmas that are no words, each with the word that it stands for.
_ERRATA = Path(__file__).parents[1] / "bundled/dictionary_errata.json"

_opened: RecentLanguages[Mapping[str, str]] = RecentLanguages()


def dictionary_of(language: str) -> Mapping[str, str]:
    """The dictionary is opened on first use, and is empty for a language that simplemma lacks."""
    return _opened.get(_SIMPLEMMA_CODES.get(language, language), _open) if language else {}


def _open(code: str) -> Mapping[str, str]:
    """The first use on a machine builds a trie in the user's cache, which then opens at once."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    try:
        dictionary = TrieDictionaryFactory(cache_max_size=0).get_dictionary(code)
    except ValueError:
        return {}
    errata = json.loads(_ERRATA.read_bytes()).get(code)
    return _CorrectedDictionary(dictionary, errata) if errata else dictionary


class _CorrectedDictionary(Mapping[str, str]):
    def __init__(self, dictionary: Mapping[str, str], errata: Mapping[str, str]) -> None:
        self._dictionary, self._errata = dictionary, errata

    def __getitem__(self, word: str) -> str:
        if word in self._errata:
            raise KeyError(word)
        lemma = self._dictionary[word]
        return self._errata.get(lemma, lemma)

    def __iter__(self) -> Iterator[str]:
        return (word for word in self._dictionary if word not in self._errata)

    def __len__(self) -> int:
        return len(self._dictionary) - sum(word in self._dictionary for word in self._errata)
