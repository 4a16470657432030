"""The sum over single-root spanning trees, and each arc's share of it, in O(n³).

This is the matrix-tree theorem, with the determinant taken by eliminating one word k at a time:

    pivot[k] = sum over the remaining words h of weight[k, h]
    weight[d, h] += weight[d, k] · weight[k, h] / pivot[k]

Nothing is subtracted, so it works on logarithms and stays exact where an inverse would be singular.
Leaving ROOT out of the pivots keeps only trees with one root. The marginals are the derivatives of
the total, found by running the elimination backwards.
"""

import math

import numpy as np

from hierparse.decoding._compiled import compiled
from hierparse.decoding._log_space import log_add, share


@compiled
def spanning_marginals(scores: np.ndarray) -> tuple[float, np.ndarray]:
    """Some tree must have word 1 as its root. That word goes last, so no pivot is zero."""
    size = len(scores)
    weight, pivot = scores.copy(), np.zeros(size)
    for k in range(size - 1, 1, -1):
        pivot[k] = -math.inf
        for head in range(1, k):
            pivot[k] = log_add(pivot[k], weight[k, head])
        for word in range(1, k):
            for head in range(k):
                if head != word:
                    detour = weight[word, k] + (weight[k, head] - pivot[k])
                    weight[word, head] = log_add(weight[word, head], detour)

    slope = np.zeros((size, size))  # of the total, by each final entry of `weight`
    slope[1, 0] = 1
    for k in range(2, size):
        pivot_slope = 1.0
        for word in range(1, k):
            for head in range(k):
                detour = weight[word, k] + (weight[k, head] - pivot[k])
                flow = slope[word, head] * share(detour, weight[word, head])
                slope[word, k] += flow
                slope[k, head] += flow
                pivot_slope -= flow
        for head in range(1, k):
            slope[k, head] += pivot_slope * share(weight[k, head], pivot[k])
    for word in range(1, size):
        for head in range(size):
            slope[word, head] *= share(scores[word, head], weight[word, head])
    return pivot.sum() + weight[1, 0], slope
