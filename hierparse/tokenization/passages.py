"""Cuts paragraphs into passages of bounded size, which can be tokenised in any order."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hierparse.tokenization.normalization import PARAGRAPH_BREAK

PASSAGE_CHARACTERS = 20_000
# On each side of a cut. It is more than a tokenizer looks at, so none takes the cut for an end.
_CONTEXT_CHARACTERS = 600
# How far a cut moves on to reach a space, which keeps it out of even a long URL.
_REACH_CHARACTERS = 4_000


class Passage(NamedTuple):
    """`text[start:stop]` is the passage, and the rest is its context within the paragraph.

    place: where `text` begins in the whole normalised text.
    """

    text: str
    start: int
    stop: int
    place: int

    @property
    def own_text(self) -> str:
        return self.text[self.start : self.stop]

    @property
    def opens_paragraph(self) -> bool:
        return self.start == 0

    @property
    def closes_paragraph(self) -> bool:
        return self.stop == len(self.text)

    def without_first(self, characters: int) -> "Passage":
        """The passage less this many characters other than spaces."""
        places = [k for k in range(self.start, self.stop) if self.text[k] != " "]
        return self._replace(start=places[characters])


def cut_passages(pieces: Iterable[str]) -> Iterator[Passage]:
    """The cuts depend on the normalised text alone, and not on the pieces in which it comes."""
    needed = PASSAGE_CHARACTERS + _REACH_CHARACTERS + _CONTEXT_CHARACTERS
    held: list[str] = []
    length = start = place = 0
    for piece in pieces:
        if piece == PARAGRAPH_BREAK:
            yield Passage("".join(held), start, length, place)
            held, length, start, place = [], 0, 0, place + length
            continue
        held.append(piece)
        length += len(piece)
        while length - start > needed:
            text = "".join(held)
            least = start + PASSAGE_CHARACTERS
            stop = text.find(" ", least, least + _REACH_CHARACTERS) + 1 or least
            yield Passage(text[: stop + _CONTEXT_CHARACTERS].rstrip(" "), start, stop, place)
            held = [text[stop - _CONTEXT_CHARACTERS :].lstrip(" ")]
            dropped = length - len(held[0])
            length, start, place = length - dropped, stop - dropped, place + dropped
    if held:
        yield Passage("".join(held), start, length, place)
