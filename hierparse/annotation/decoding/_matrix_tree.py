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

from hierparse.annotation.decoding._compiled import kernel, log_add, share

# A weight that underflowed counts for no more than the smallest double times its slope.
_LARGEST_SLOPE = 1e250


@kernel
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


def spanning_marginals_by_products(scores: np.ndarray) -> tuple[float, np.ndarray] | None:
    """The same elimination on plain numbers, as matrix-vector products, for long sentences.

    Word k's row and column are brought up to date only when its turn comes:

        weight[k, h] += sum over j > k of weight[k, j] · weight[j, h] / pivot[j]

    Unlike logarithms, plain numbers can leave the range of a double. The result is None then.
    """
    # Every tree takes one arc from each row and one from ROOT, so the shifts change no share.
    shifts = np.nan_to_num(scores[:, 1:].max(1), neginf=0.0)
    shifted = scores - shifts[:, None]
    root_shift = shifted[1, 0]
    shifted[:, 0] -= root_shift
    with np.errstate(all="ignore"):
        given = np.exp(shifted)
        weight = given.copy()
        step, pivot = _eliminate(weight)
        slope = _slopes(weight, step, pivot)
    if not np.abs(slope).max() < _LARGEST_SLOPE or not np.isfinite(weight[1, 0]):
        return None
    return np.log(pivot).sum() + np.log(weight[1, 0]) + shifts.sum() + root_shift, given * slope


def _eliminate(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = len(weight)
    step, pivot = np.zeros((size, size)), np.ones(size)
    for k in range(size - 1, 0, -1):
        weight[k, :k] += weight[k, k + 1 :] @ step[k + 1 :, :k]
        weight[:k, k] += weight[:k, k + 1 :] @ step[k + 1 :, k].copy()
        if k > 1:
            pivot[k] = weight[k, 1:k].sum()
            step[k, :k] = weight[k, :k] / pivot[k]
    return step, pivot


def _slopes(weight: np.ndarray, step: np.ndarray, pivot: np.ndarray) -> np.ndarray:
    """The derivative of the logarithm of the total by each weight."""
    slope = np.zeros_like(weight)
    slope[1, 0] = 1 / weight[1, 0]
    for k in range(2, len(weight)):
        into_k = weight[:k, k].copy()
        slope[:k, k] = through_k = slope[:k, :k] @ step[k, :k]
        slope[k, :k] = into_k @ slope[:k, :k]
        slope[k, 1:k] += 1 - into_k @ through_k
        slope[k, :k] /= pivot[k]
    return slope
