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

_ONE = np.uint64(1)


@compiled
def best_projective_tree(scores: np.ndarray, heads: np.ndarray) -> bool:
    """Fill `heads[1:]`, or return False if every tree needs a forbidden arc."""
    size = len(scores)
    last = size - 1
    complete = np.zeros((size, size))
    by_end = np.zeros((size, size))  # `complete` transposed, so that every scan is contiguous
    incomplete = np.zeros((size, size))

    # Only the maxima are kept. Where they lie is found again for the few spans of the best tree.
    for width in range(1, last):
        for start in range(1, size - width):
            # Unsigned indices spare the loop its checks for negative ones.
            left, right = np.uint64(start), np.uint64(start + width)
            joined, rightward, leftward = complete[right, left + _ONE], -np.inf, -np.inf
            for k in range(left + _ONE, right):
                joined = max(joined, complete[left, k] + complete[right, k + _ONE])
                rightward = max(rightward, incomplete[left, k] + by_end[right, k])
                leftward = max(leftward, incomplete[right, k] + by_end[left, k])
            incomplete[left, right] = joined + scores[right, left]
            incomplete[right, left] = joined + scores[left, right]
            complete[left, right] = by_end[right, left] = max(rightward, incomplete[left, right])
            complete[right, left] = by_end[left, right] = max(leftward, incomplete[right, left])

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
            start, stop = (head + 1, end + 1) if head < end else (end, head)
            dependent = _best_split(incomplete[head], by_end[end], start, stop)
            heads[dependent] = head
            start, stop = min(head, dependent), max(head, dependent)
            split = _best_split(complete[start], complete[stop, 1:], start, stop)
            spans.append((dependent, end))
            spans.append((start, split))
            spans.append((stop, split + 1))
    return True


@compiled
def _best_split(first: np.ndarray, second: np.ndarray, start: int, stop: int) -> int:
    """The first k that maximises first[k] + second[k]."""
    best, where = -np.inf, start
    for k in range(start, stop):
        if first[k] + second[k] > best:
            best, where = first[k] + second[k], k
    return where
