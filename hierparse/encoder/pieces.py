"""A sentence as an encoder reads it."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PIECES_PER_WORD = 8  # a word is the mean of its first so many; stored models depend on this
NO_SPAN = (-1, -1)


class Pieces(NamedTuple):
    """`ids` lack the special pieces. `spans` have each word's first and last, or `NO_SPAN`."""

    ids: tuple[int, ...]
    spans: tuple[tuple[int, int], ...]

    @classmethod
    def of_words(cls, words: Sequence[Sequence[int]]) -> "Pieces":
        starts = itertools.accumulate(map(len, words), initial=0)
        spans = (
            (start, start + min(len(word), PIECES_PER_WORD) - 1) if word else NO_SPAN
            for start, word in zip(starts, words, strict=False)
        )
        return cls(tuple(itertools.chain.from_iterable(words)), tuple(spans))


class Framing(NamedTuple):
    """The special pieces around a segment, and how many pieces it may have with them."""

    start: Sequence[int]
    end: Sequence[int]
    max_length: int

    def segments(self, ids: Sequence[int]) -> list[list[int]]:
        size = self.max_length - len(self.start) - len(self.end)
        parts = (ids[first : first + size] for first in range(0, len(ids), size))
        return [[*self.start, *part, *self.end] for part in parts]

    def inside(self, length: int) -> slice:
        """The places that hold pieces of words, in a segment of this length."""
        return slice(len(self.start), length - len(self.end))

    def unframed(self, joined_segments: Sequence[int]) -> Iterable[int]:
        for first in range(0, len(joined_segments), self.max_length):
            segment = joined_segments[first : first + self.max_length]
            yield from segment[self.inside(len(segment))]
