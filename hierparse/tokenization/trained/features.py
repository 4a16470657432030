"""Describes each character of a text by a row of numbers, one for each of the network's tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hierparse.tokenization.trained.characters import (
    SHAPES,
    code_points,
    folded_codes_and_shapes,
    run_bounds,
)
from hierparse.tokenization.trained.inventory import CASINGS, Inventory

MAX_MATCH = 12  # the longest word of the lexicon that is looked for at every character
_LENGTH_CLASSES = 6  # longer matches count as this long

_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse in 64-bit arithmetic
_INVERSE = pow(_BASE, -1, 2**64)
_BUCKET_BITS = 18


class Substrings:
    """The polynomial hash of any substring in constant time. It does not depend on the position."""

    def __init__(self, codes: np.ndarray) -> None:
        powers = np.cumprod(np.full(len(codes), _BASE, np.uint64))
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum((codes.astype(np.uint64) + np.uint64(1)) * powers, out=self._sums[1:])
        # One factor of the base stays, so that even one character's hash fills the top bits.
        self._shifts = np.cumprod(np.full(len(codes) + 1, _INVERSE, np.uint64)) * np.uint64(_BASE)

    def hashes(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return (self._sums[ends] - self._sums[starts]) * self._shifts[starts]

    def of_length(self, length: int) -> np.ndarray:
        """The hashes of all substrings of this length, by their start."""
        return (self._sums[length:] - self._sums[:-length]) * self._shifts[:-length]


class LookupTable:
    """Maps strings to positive numbers, by default counting from 1. Any other string gets 0."""

    def __init__(self, strings: Sequence[str], values: Iterable[int] | None = None) -> None:
        lengths = np.array([len(string) for string in strings], np.int64)
        ends = np.cumsum(lengths)
        hashes = Substrings(code_points("".join(strings))).hashes(ends - lengths, ends)
        numbers = np.array(list(values or range(1, len(strings) + 1)), np.int64)
        order = np.argsort(hashes)
        # A last entry that no hash exceeds keeps every search inside the arrays.
        self._hashes = np.append(hashes[order], np.uint64(2**64 - 1))
        self._values = np.append(numbers[order], 0)
        buckets = _bucket(self._hashes[:-1])
        self._is_filled = np.zeros(2**_BUCKET_BITS, bool)
        self._is_filled[buckets] = True
        self._firsts = np.searchsorted(buckets, np.arange(2**_BUCKET_BITS)).astype(np.int32)

    def __getitem__(self, hashes: np.ndarray) -> np.ndarray:
        buckets = _bucket(hashes)
        likely = np.flatnonzero(self._is_filled[buckets])  # most substrings are in no table
        sought, values = hashes[likely], np.zeros(len(hashes), np.int64)
        places = self._firsts[buckets[likely]].astype(np.intp)
        behind = np.flatnonzero(self._hashes[places] < sought)
        while len(behind):  # a few hashes share their bucket
            places[behind] += 1
            behind = behind[self._hashes[places[behind]] < sought[behind]]
        values[likely] = np.where(self._hashes[places] == sought, self._values[places], 0)
        return values


def _bucket(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)


def feature_sizes(inventory: Inventory) -> dict[str, int]:
    """How many values each column takes, in the order of the columns. 0 is unknown or none."""
    tags = len(inventory.tags) + 1
    return {
        "character": len(inventory.characters) + 1,
        "shape": SHAPES,
        "bigram": len(inventory.bigrams) + 1,
        "run": len(inventory.runs) + 1,
        "run_entry": tags * CASINGS,
        "longest_starting": tags * _LENGTH_CLASSES,
        "second_starting": tags * _LENGTH_CLASSES,
        "longest_ending": tags * _LENGTH_CLASSES,
        "second_ending": tags * _LENGTH_CLASSES,
    }


class Featuriser:
    """`lexicon` stands in for the inventory's own, to hide some words in training."""

    def __init__(self, inventory: Inventory, lexicon: Mapping[str, int] | None = None) -> None:
        lexicon = inventory.lexicon if lexicon is None else lexicon
        self._characters = LookupTable(inventory.characters)
        self._bigrams = LookupTable(inventory.bigrams)
        self._runs = LookupTable(inventory.runs)
        self._lexicon = LookupTable(list(lexicon), lexicon.values())

    def __call__(self, text: str) -> np.ndarray:
        """(characters, columns)"""
        codes, shapes = folded_codes_and_shapes(text)
        substrings = Substrings(codes)
        places = np.arange(len(text))
        bounds = run_bounds(shapes)
        runs, run_lengths = substrings.hashes(bounds[:-1], bounds[1:]), np.diff(bounds)
        columns = [
            self._characters[substrings.of_length(1)],
            shapes,
            self._bigrams[substrings.hashes(places, np.minimum(places + 2, len(text)))],
            np.repeat(self._runs[runs], run_lengths),
            np.repeat(self._lexicon[runs], run_lengths),
            *self._matches(substrings, len(text)),
        ]
        return np.stack(columns, axis=1).astype(np.int32)

    def _matches(self, substrings: Substrings, size: int) -> list[np.ndarray]:
        """The tag and length of the two longest words that start, and that end, at each place."""
        starting, ending = np.zeros((2, 2, size), np.int64)
        for length in range(1, MAX_MATCH + 1):
            entries = self._lexicon[substrings.of_length(length)]
            found = np.flatnonzero(entries)
            match = entries[found] // CASINGS * _LENGTH_CLASSES + min(length, _LENGTH_CLASSES) - 1
            for (longest, second), places in (starting, found), (ending, found + length - 1):
                second[places] = longest[places]
                longest[places] = match
        return [*starting, *ending]
