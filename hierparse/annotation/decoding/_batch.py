"""The loop over sentences, compiled so that a whole batch runs without Python's lock."""

import numpy as np

from hierparse.annotation.decoding._compiled import kernel_that_meets_nan
from hierparse.annotation.decoding._eisner import best_projective_tree
from hierparse.annotation.decoding._mst import best_spanning_tree

NOT_A_NUMBER, NO_TREE = 1, 2


@kernel_that_meets_nan
def decode_each(
    scores: np.ndarray,
    sizes: np.ndarray,
    projective: bool,
    first: int,
    step: int,
    heads: np.ndarray,
) -> tuple[int, int]:
    """Fill `heads` for every `step`th sentence. Return a sentence and its fault, or zeros."""
    for index in range(first, len(scores), step):
        size = sizes[index]
        arcs = np.empty((size, size))
        faults = 0
        for word in range(size):
            for head in range(size):
                arcs[word, head] = scores[index, word, head] if 0 != word != head else -np.inf
                faults += not arcs[word, head] < np.inf
        if faults:
            return index, NOT_A_NUMBER
        if size > 1 and projective and not best_projective_tree(arcs, heads[index]):
            return index, NO_TREE
        if size > 1 and not projective and not best_spanning_tree(arcs, heads[index]):
            return index, NO_TREE
    return 0, 0
