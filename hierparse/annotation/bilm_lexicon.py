from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# No word holds a tab, so none can be mistaken for these.
SENTENCE_START, SENTENCE_END = "\t<s>", "\t</s>"

_BOUNDARY_NAMES = {SENTENCE_START: "<bos>", SENTENCE_END: "<eos>"}
_SPECIALS = ("<oov>", "<bos>", "<eos>", "<pad>", "<bow>", "<eow>")
# The original format reads UTF-8 bytes, and numbers its special symbols after them.
_BYTE_MARKS = {"<bos>": 256, "<eos>": 257, "<bow>": 258, "<eow>": 259, "<pad>": 260}

# The namespaces of a `hierparse_bilm`'s vocabulary.
WORDS, CHARACTERS = "tokens", "token_characters"


@dataclass(frozen=True)
class BilmLexicon:
    """Turns words into a biLM's ids. Special entries have ELMoForManyLangs' names."""

    words: dict[str, int]
    characters: dict[str, int]
    reads_bytes: bool = False

    @classmethod
    def of_bytes(cls) -> "BilmLexicon":
        return cls({}, _BYTE_MARKS, reads_bytes=True)

    @classmethod
    def from_entries(
        cls, words: Sequence[str], characters: Sequence[str], width: int
    ) -> "BilmLexicon":
        def number(entries: Sequence[str]) -> dict[str, int]:
            return {entry: k for k, entry in enumerate(dict.fromkeys([*_SPECIALS, *entries]))}

        return cls(number([word[: width - 2] for word in words]), number(characters))

    def word_ids(self, words: Sequence[str], width: int) -> np.ndarray:
        unknown = self.words["<oov>"]
        names = (_BOUNDARY_NAMES.get(word) or word[: width - 2] for word in words)
        return np.array([self.words.get(name, unknown) for name in names], dtype=np.int64)

    def character_ids(self, words: Sequence[str], width: int) -> np.ndarray:
        """(words, width): each word between boundary symbols, cut or padded to fit."""
        ids = self.characters
        # ELMoForManyLangs swaps the two symbols, and its weights depend on that.
        first, last = ("<bow>", "<eow>") if self.reads_bytes else ("<eow>", "<bow>")
        array = np.full((len(words), width), ids["<pad>"], dtype=np.int64)
        for row, word in zip(array, words, strict=True):
            if word in _BOUNDARY_NAMES:
                body = [ids[_BOUNDARY_NAMES[word]]]
            elif self.reads_bytes:
                body = list(word.encode()[: width - 2])
            else:
                body = [ids.get(character, ids["<oov>"]) for character in word[: width - 2]]
            row[: len(body) + 2] = [ids[first], *body, ids[last]]
        return array

    def lengths(self, character_ids: np.ndarray) -> np.ndarray:
        """The number of characters in each word, with its two boundary symbols."""
        return (character_ids != self.characters["<pad>"]).sum(1)
