"""`_matrix_tree`'s elimination on plain numbers, as matrix-vector products, for long sentences.

Word k's row and column are brought up to date only when its turn comes:

    weight[k, h] += sum over j > k of weight[k, j] · step[j, h]     step[j] = weight[j] / pivot[j]

Unlike logarithms, plain numbers can leave the range of a double. The result says if they did.
"""

import numpy as np

# A weight that underflowed counts for no more than the smallest double times its slope.
_LARGEST_SLOPE = 1e250


def spanning_marginals_by_products(scores: np.ndarray) -> tuple[float, np.ndarray] | None:
    """As `spanning_marginals`, or None if the scores lie too far apart."""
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
