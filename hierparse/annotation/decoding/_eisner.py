"""The best single-root projective tree in O(n³): Eisner's algorithm over the words alone.

`complete[head, end]` is the best subtree of `head` that reaches exactly to `end`, on either side.
`incomplete[head, dependent]` is the best span between the two, with their arc. For left < right:

    joined = max over left <= k < right of complete[left, k] + complete[right, k + 1]
    incomplete[left, right] = joined + scores[right, left]        (and the mirror image)
    complete[left, right] = max over left < k <= right of incomplete[left, k] + complete[k, right]

ROOT then takes the one word whose two complete halves cover the sentence best. The same chart,
with sums in place of maxima, gives the probability of each arc.
"""

import math

import numpy as np

from hierparse.annotation.decoding._compiled import helper, kernel, log_add, share

_ONE = np.uint64(1)


@helper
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
                joined = max(joined, complete[left, k] + complete[right, np.uint64(k) + _ONE])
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


@helper
def _best_split(first: np.ndarray, second: np.ndarray, start: int, stop: int) -> int:
    """The first k that maximises first[k] + second[k]."""
    best, where = -np.inf, start
    for k in range(start, stop):
        if first[k] + second[k] > best:
            best, where = first[k] + second[k], k
    return where


@kernel
def projective_marginals(scores: np.ndarray) -> tuple[float, np.ndarray]:
    """The sum over single-root projective trees, and each arc's share of it, in O(n³).

    The inside pass is the recurrence above with log-sums for maxima. The outside pass hands each
    span's probability down to its parts, from the widest span to the narrowest.
    """
    size = len(scores)
    last = size - 1
    complete, incomplete, joined = _inside(scores)
    total = -math.inf
    for word in range(1, size):
        total = log_add(total, complete[word, 1] + complete[word, last] + scores[word, 0])

    # The probability of `incomplete[head, dependent]` is that of its arc.
    marginals, of_complete = np.zeros((size, size)), np.zeros((size, size))
    for word in range(1, size):
        as_root = share(complete[word, 1] + complete[word, last] + scores[word, 0], total)
        marginals[word, 0] = as_root
        of_complete[word, 1] += as_root
        of_complete[word, last] += as_root
    for width in range(last - 1, 0, -1):
        for left in range(1, size - width):
            right = left + width
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                for k in range(first, first + width):
                    part = share(incomplete[head, k] + complete[k, end], complete[head, end])
                    marginals[k, head] += of_complete[head, end] * part
                    of_complete[k, end] += of_complete[head, end] * part
            of_joined = marginals[right, left] + marginals[left, right]
            for k in range(left, right):
                part = share(complete[left, k] + complete[right, k + 1], joined[left, right])
                of_complete[left, k] += of_joined * part
                of_complete[right, k + 1] += of_joined * part
    return total, marginals


@helper
def _inside(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = len(scores)
    complete, incomplete = np.zeros((size, size)), np.zeros((size, size))
    joined = np.zeros((size, size))
    for width in range(1, size - 1):
        for left in range(1, size - width):
            right, total = left + width, -math.inf
            for k in range(left, right):
                total = log_add(total, complete[left, k] + complete[right, k + 1])
            joined[left, right] = total
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                incomplete[head, end] = joined[left, right] + scores[end, head]
                total = -math.inf
                for k in range(first, first + width):
                    total = log_add(total, incomplete[head, k] + complete[k, end])
                complete[head, end] = total
    return complete, incomplete, joined
