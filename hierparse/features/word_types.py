import itertools
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value", bound=Hashable)

# The position of padding. It picks the row that `with_padding` adds to an array.
PADDING = -1


class WordTypes(Generic[Value]):
    """The distinct `values` of some sentences' words, and the `rows` of the words among them."""

    def __init__(self, sentences: Sequence[Sequence[Value]]) -> None:
        words = list(itertools.chain.from_iterable(sentences))
        self.values = list(dict.fromkeys(words))
        row_of = dict(zip(self.values, itertools.count()))
        self.lengths = np.array(list(map(len, sentences)), dtype=np.int32)
        self.rows = np.fromiter(map(row_of.__getitem__, words), np.int64, len(words))
        self._starts = self.lengths.cumsum() - self.lengths

    def positions(self, batch: Sequence[int] | slice = slice(None)) -> np.ndarray:
        """(sentences, words): the index into `values` of each word of these sentences."""
        lengths = self.lengths[batch]
        steps = np.arange(lengths.max())
        is_word = steps < lengths[:, None]
        positions = np.full(is_word.shape, PADDING, dtype=np.int64)
        positions[is_word] = self.rows[(self._starts[batch][:, None] + steps)[is_word]]
        return positions


def with_padding(by_type: np.ndarray) -> np.ndarray:
    return np.concatenate([by_type, np.zeros((1, *by_type.shape[1:]), by_type.dtype)])
