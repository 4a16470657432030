"""What is known of a language's words, by which a tokenizer's boundaries are corrected."""

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass

_DICTIONARIES = {
    "bs": "hbs",
    "hr": "hbs",
    "sr": "hbs",
    "sme": "se",
}  # where simplemma's code differs


@dataclass(frozen=True)
class KnownWords:
    """All are plain and in lower case. `words` are those of a tokenizer's treebank, if it has one.

    function_words: pronouns, determiners and the like, which are capitalised only to open a
        sentence.
    keeps_stops: whether an abbreviation's stop is part of it, and no token of its own.
    keeps_numbers: whether a number such as `1,200` is one token.
    """

    language: str | None = None
    words: Collection[str] = frozenset()
    common_words: Collection[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    keeps_stops: bool = True
    keeps_numbers: bool = True

    def is_word(self, word: str) -> bool:
        """By the treebank or by a dictionary, which is opened on first use."""
        if word.lower() in self.words:
            return True
        dictionary = dictionary_of(self.language)
        return any(form in dictionary for form in (word, word.lower(), word.capitalize()))


@functools.cache
def dictionary_of(language: str | None) -> Mapping[str, str]:
    """From words to lemmas. It is empty for a language that simplemma lacks."""
    if language is None:
        return {}
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    try:
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(_DICTIONARIES.get(language, language))
    except ValueError:
        return {}
