"""Lemmas that are morphemes joined by `+`, as those of Korean treebanks are."""

import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

_JOINT = "+"
# Where a number or a word in Latin letters meets anything else.
_CHANGE_OF_SCRIPT = re.compile(
    r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)|(?<=[a-z])(?=[^\Wa-z])|(?<=[^\Wa-z])(?=[a-z])"
)
_NUMBER = re.compile(r"\d[\d.,]*")
_FIRST_LETTER = re.compile("[\u1100-\u1112]")  # of a Korean syllable


class Morphemes:
    """A bigram model of morphemes, from pairs of a word and its lemma."""

    def __init__(self, pairs: Collection[tuple[str, str]]) -> None:
        self._lemma_of = dict(iter(pairs))
        lemmas = {lemma for _, lemma in pairs}
        self._pairs = Counter(pair for lemma in lemmas for pair in pairwise(_parts(lemma)))
        self._counts = Counter(first for first, _ in self._pairs.elements())
        self._followers = Counter(first for first, _ in self._pairs)
        self._leaders = Counter(second for _, second in self._pairs)

    def judge(self, lemma: str) -> tuple[float, int, int, int, int]:
        """Its log probability, new morphemes, their letters, its joints, and missing joints."""
        total, new = 0.0, []
        for first, second in pairwise(_parts(lemma)):
            if second not in self._counts:
                new.append(second)
            alone = self._leaders.get(second, 1) / len(self._pairs)
            room = self._followers.get(first, 1)
            seen = self._pairs.get((first, second), 0)
            total += math.log((seen + room * alone) / (self._counts.get(first, 0) + room))
        missing = len(_CHANGE_OF_SCRIPT.findall(lemma))
        return total, len(new), sum(map(len, new)), lemma.count(_JOINT), missing

    def splits(self, lemma: str) -> list[str]:
        """The ways to take the lemma's first morpheme apart, if it is new and has known parts."""
        stem, joint, endings = lemma.partition(_JOINT)
        if stem in self._counts:
            return []
        found = [_CHANGE_OF_SCRIPT.sub(_JOINT, stem), *self._covers(stem, 3)]
        for place in _syllable_starts(stem):
            if stem[:place] in self._counts or stem[place:] in self._counts:
                found.append(stem[:place] + _JOINT + stem[place:])
        return [split + joint + endings for split in found]

    def _covers(self, text: str, most: int) -> list[str]:
        """The text as at most so many known morphemes and words."""
        found = self._readings(text)
        for place in _syllable_starts(text) if most > 1 else ():
            if firsts := self._readings(text[:place]):
                rests = self._covers(text[place:], most - 1)
                found += [first + _JOINT + rest for first in firsts for rest in rests]
        return found

    def _readings(self, text: str) -> list[str]:
        found = [text] if text in self._counts or _NUMBER.fullmatch(text) else []
        return found if (lemma := self._lemma_of.get(text, text)) == text else [*found, lemma]


def are_joined(pairs: Collection[tuple[str, str]]) -> bool:
    """Whether the lemmas of most of these words have several morphemes."""
    return sum(_JOINT in lemma for _, lemma in pairs) > len(pairs) / 2


def _syllable_starts(text: str) -> list[int]:
    return [letter.start() for letter in _FIRST_LETTER.finditer(text, 1)]


def _parts(lemma: str) -> list[str]:
    """An empty morpheme begins and ends each lemma, and all numbers count as one."""
    return ["", *_NUMBER.sub("0", lemma).split(_JOINT), ""]
