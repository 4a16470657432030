"""Judges lemmas that are morphemes joined by `+`, as those of Korean treebanks are."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_JOINT = "+"


class Morphemes:
    """A bigram model of the morphemes of these lemmas. An empty morpheme begins and ends each."""

    def __init__(self, lemmas: Iterable[str]) -> None:
        self._pairs = Counter(pair for lemma in lemmas for pair in pairwise(_parts(lemma)))
        self._counts = Counter(first for first, _ in self._pairs.elements())
        self._followers = Counter(first for first, _ in self._pairs)
        self._leaders = Counter(second for _, second in self._pairs)

    def judge(self, lemma: str) -> tuple[float, int, int, int]:
        """The lemma's log probability, and how many new morphemes, new letters and joints it has."""
        total, new = 0.0, []
        for first, second in pairwise(_parts(lemma)):
            if second not in self._counts:
                new.append(second)
            alone = self._leaders.get(second, 1) / len(self._pairs)
            room = self._followers.get(first, 1)
            seen = self._pairs.get((first, second), 0)
            total += math.log((seen + room * alone) / (self._counts.get(first, 0) + room))
        return total, len(new), sum(map(len, new)), lemma.count(_JOINT)

    def splits(self, lemma: str) -> list[str]:
        """The lemma with its first morpheme split into two known ones, if it is a new compound."""
        first = lemma.partition(_JOINT)[0]
        return [
            lemma[:place] + _JOINT + lemma[place:]
            for place in (() if first in self._counts else range(1, len(first)))
            if first[:place] in self._counts and first[place:] in self._counts
        ]


def are_joined(lemmas: Iterable[str]) -> bool:
    """Whether most of these lemmas have several morphemes."""
    return sum(1 if _JOINT in lemma else -1 for lemma in lemmas) > 0


def _parts(lemma: str) -> list[str]:
    return ["", *lemma.split(_JOINT), ""]
