"""The best single-root projective tree in O(n³): Eisner's algorithm over the words alone.

`complete[head, end]` is the best subtree of `head` that reaches exactly to `end`, on either side.
`incomplete[head, dependent]` is the best span between the two, with their arc. For left < right:

    joined = max over left <= k < right of complete[left, k] + complete[right, k + 1]
    incomplete[left, right] = joined + scores[right, left]        (and the mirror image)
    complete[left, right] = max over left < k <= right of incomplete[left, k] + complete[k, right]

ROOT then takes the one word whose two complete halves cover the sentence best.
"""

import numpy as np

from hierparse.decoding._compiled import compiled


@compiled
def best_projective_tree(scores: np.ndarray, heads: np.ndarray) -> bool:
    """Fill `heads[1:]`, or return False if every tree needs a forbidden arc."""
    size = len(scores)
    last = size - 1
    complete = np.zeros((size, size))
    by_end = np.zeros((size, size))  # `complete` transposed, so that every scan is contiguous
    incomplete = np.zeros((size, size))
    split = np.zeros((size, size), np.int32)
    via = np.zeros((size, size), np.int32)

    for width in range(1, last):
        for left in range(1, size - width):
            right = left + width
            joined, k = _best_sum(complete, left, complete, right, 1, left, right)
            split[left, right] = k
            incomplete[left, right] = joined + scores[right, left]
            incomplete[right, left] = joined + scores[left, right]

            best, k = _best_sum(incomplete, left, by_end, right, 0, left + 1, right + 1)
            complete[left, right] = by_end[right, left] = best
            via[left, right] = k
            best, k = _best_sum(incomplete, right, by_end, left, 0, left, right)
            complete[right, left] = by_end[left, right] = best
            via[right, left] = k

    best, root = -np.inf, 0
    for word in range(1, size):
        total = complete[word, 1] + complete[word, last] + scores[word, 0]
        if total > best:
            best, root = total, word
    if root == 0:
        return False

    heads[root] = 0
    spans = [(root, 1), (root, last)]
    while spans:
        head, end = spans.pop()
        if head != end:
            dependent = int(via[head, end])
            heads[dependent] = head
            left, right = min(head, dependent), max(head, dependent)
            k = int(split[left, right])
            spans.append((dependent, end))
            spans.append((left, k))
            spans.append((right, k + 1))
    return True


@compiled
def _best_sum(
    first: np.ndarray, row: int, second: np.ndarray, other: int, shift: int, start: int, stop: int
) -> tuple[float, int]:
    """The maximum of first[row, k] + second[other, k + shift], and the first k that gives it."""
    best, where = -np.inf, start
    for k in range(start, stop):
        total = first[row, k] + second[other, k + shift]
        if total > best:
            best, where = total, k
    return best, where
