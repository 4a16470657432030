"""Describes each character of a text by a row of numbers, one for each of the network's tables."""

from collections.abc import Mapping

import numpy as np

from hierparse.tokenization.trained.characters import SHAPES, folded_codes_and_shapes, run_bounds
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.lexicon import CASINGS
from hierparse.tokenization.trained.lookup import Substrings, Table

MAX_MATCH = 12  # the longest word of the lexicon that is looked for at every character
_LENGTH_CLASSES = 6  # longer matches count as this long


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
        self._characters = Table(inventory.characters)
        self._bigrams = Table(inventory.bigrams)
        self._runs = Table(inventory.runs)
        self._lexicon = Table(list(lexicon), lexicon.values())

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
