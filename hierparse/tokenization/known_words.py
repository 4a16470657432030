"""What is known of a language's words, by which a tokenizer's boundaries are corrected."""

from collections.abc import Collection
from dataclasses import dataclass

from hierparse.languages.dictionaries import dictionary_of
from hierparse.treebank.sentence import ANY_LANGUAGE


@dataclass(frozen=True)
class KnownWords:
    """Words in the plain view and in lower case. `words` are those of a tokenizer's treebank.

    function_words: pronouns, determiners and the like, which are capitalised only to open a
        sentence.
    keeps_stops: whether an abbreviation's stop is part of it, and no token of its own.
    keeps_numbers: whether a number such as `1,200` is one token.
    """

    language: str = ANY_LANGUAGE
    words: Collection[str] = frozenset()
    common_words: Collection[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    keeps_stops: bool = True
    keeps_numbers: bool = True

    def is_word(self, word: str) -> bool:
        """Asks the treebank, and then a dictionary, which is opened on first use."""
        if word.lower() in self.words:
            return True
        dictionary = dictionary_of(self.language)
        return any(form in dictionary for form in (word, word.lower(), word.capitalize()))
