"""One sentence's single-root trees, each with a probability in proportion to exp(score)."""

import heapq
import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from hierparse.annotation.decoding._eisner import projective_marginals
from hierparse.annotation.decoding._matrix_tree import (
    spanning_marginals,
    spanning_marginals_by_products,
)
from hierparse.annotation.decoding.best_trees import NoTreeError, decode

# Below this many words, a call to BLAS costs more than it saves.
_WORDS_WORTH_PRODUCTS = 60


class TreeDistribution:
    """`scores[dependent, head]` and every tree are one unpadded sentence of `decode`'s contract."""

    def __init__(self, scores: np.ndarray, decoder: str = "mst") -> None:
        self._decoder = decoder
        self._words = np.arange(1, len(scores))
        self.best = self._decode(scores)
        self._scores = scores.astype(np.float64)
        self._scores[0] = self._scores.flat[:: len(scores) + 1] = -np.inf
        # Every tree takes one arc from each row, so this changes no probability.
        self._scores[1:] -= self._scores[1:].max(1, keepdims=True)

    @property
    def marginals(self) -> np.ndarray:
        """`[dependent, head]`: the probability that the tree has this arc."""
        return self._sums[1]

    def log_probability(self, heads: np.ndarray) -> float:
        return min(0.0, self._score(heads) - self._sums[0])

    def minimum_risk(self) -> np.ndarray:
        """The tree with the most right heads in expectation."""
        return self._decode(np.where(self._scores > -np.inf, self.marginals, -np.inf))

    def ranked(self) -> Iterator[np.ndarray]:
        """Every tree, best first, at the cost of one decoding a word for each (Lawler's method).

        The trees of a set other than its best are split by the first word at which they differ
        from it. A set is written as the arcs that it forbids, and how many heads it has fixed.
        """
        arrival = itertools.count()
        sets: list[tuple[float, int, np.ndarray, int, list[tuple[int, int]]]]
        sets = [(0.0, next(arrival), self.best, 0, [])]
        while sets:
            _, _, heads, fixed, forbidden = heapq.heappop(sets)
            yield heads
            scores = self._scores.copy()
            for arc in forbidden:
                scores[arc] = -np.inf
            for word, head in enumerate(heads.tolist()[1:], start=1):
                if word > fixed:
                    scores[word, head] = -np.inf
                    with suppress(NoTreeError):
                        rival = self._decode(scores)
                        subset = rival, word - 1, [*forbidden, (word, head)]
                        heapq.heappush(sets, (-self._score(rival), next(arrival), *subset))
                scores[word] = -np.inf
                scores[word, head] = self._scores[word, head]

    @cached_property
    def _sums(self) -> tuple[float, np.ndarray]:
        if self._decoder == "eisner":
            log_total, marginals = projective_marginals(self._scores)
        else:
            # The kernel needs word 1 to be one that some tree has as its root.
            order, root = np.arange(len(self.best)), self.best.tolist().index(0)
            order[[1, root]] = root, 1
            swap = np.ix_(order, order)
            scores, is_long = self._scores[swap], len(self._words) >= _WORDS_WORTH_PRODUCTS
            quick = spanning_marginals_by_products(scores) if is_long else None
            log_total, marginals = quick or spanning_marginals(scores)
            marginals = marginals[swap]
        return log_total, marginals.clip(0, 1)

    def _score(self, heads: np.ndarray) -> float:
        return float(self._scores[self._words, heads[1:]].sum())

    def _decode(self, scores: np.ndarray) -> np.ndarray:
        return decode(scores[None], [len(self._words)], self._decoder)[0]
