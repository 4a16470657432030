"""What every tokenizer takes and returns."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hierparse.text.offsets import OffsetMap


class Token(NamedTuple):
    """The characters from `start` to `end` of a text. It neither begins nor ends with a space.

    sentence_end: the probability that a sentence ends with this token.
    words: the two or more words of a multiword token. Any other token is its own word.
    spellings: of a token that was hyphenated across a line, its words as models should read them.
    """

    start: int
    end: int
    sentence_end: float = 0.0
    words: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()

    def moved(self, offsets: OffsetMap) -> "Token":
        """This token in the text that the map leads back to."""
        return self._replace(start=offsets.start(self.start), end=offsets.end(self.end))


class Tokenizer(Protocol):
    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        """Each text's tokens, in order. They cover every character other than spaces.

        A text is in NFC, has single spaces as its only white space, and is not empty. Its tokens
        do not depend on the other texts. Any number of threads may call at once.
        """
        ...
