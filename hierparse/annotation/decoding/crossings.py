"""Arcs that make a tree non-projective. `heads` is as `decode` gives it, without padding."""

import numpy as np

from hierparse.annotation.decoding._compiled import helper, kernel


@kernel
def crossing_arcs(heads: np.ndarray) -> np.ndarray:
    """For each position, whether it is in the gap of an arc, or its own arc has a gap."""
    found, dominates = np.zeros(len(heads), np.bool_), _dominance(heads)
    for word in range(1, len(heads)):
        found[word] = _crosses(heads, dominates, word, heads[word])
    return found


@kernel
def charge_crossings(
    scores: np.ndarray, heads: np.ndarray, lengths: np.ndarray, costs: np.ndarray
) -> np.ndarray:
    """A word whose arc crosses pays its cost for every head that would make it cross.

    `costs` is (sentences, words). The result says which sentences' `scores` changed.
    """
    changed = np.zeros(len(lengths), np.bool_)
    for k in range(len(lengths)):
        tree = heads[k, : lengths[k] + 1]
        dominates = _dominance(tree)
        for word in range(1, len(tree)):
            if costs[k, word - 1] > 0 and _crosses(tree, dominates, word, tree[word]):
                changed[k] = True
                for head in range(len(tree)):
                    # As the root it would cross nothing, but it is no better there.
                    if head == 0 or _crosses(tree, dominates, word, head):
                        scores[k, word, head] -= costs[k, word - 1]
    return changed


@helper
def _dominance(heads: np.ndarray) -> np.ndarray:
    """[upper, lower]: whether the one is the other or stands above it."""
    dominates = np.zeros((len(heads), len(heads)), np.bool_)
    for word in range(len(heads)):
        upper = word
        while upper >= 0:
            dominates[upper, word], upper = True, heads[upper]
    return dominates


@helper
def _crosses(heads: np.ndarray, dominates: np.ndarray, word: int, head: int) -> bool:
    for between in range(min(word, head) + 1, max(word, head)):
        if not dominates[head, between] and not dominates[word, between]:
            return True
    for other in range(1, len(heads)):
        left, right = min(other, heads[other]), max(other, heads[other])
        if left < word < right and not left <= head <= right and not dominates[heads[other], head]:
            return True
    return False
