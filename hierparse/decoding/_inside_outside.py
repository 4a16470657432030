"""The sum over single-root projective trees, and each arc's share of it, in O(n³).

The inside pass is the recurrence of `_eisner` with log-sums for maxima. The outside pass hands each
span's probability down to its parts, from the widest span to the narrowest.
"""

import math

import numpy as np

from hierparse.decoding._compiled import compiled
from hierparse.decoding._log_space import log_add, share


@compiled
def projective_marginals(scores: np.ndarray) -> tuple[float, np.ndarray]:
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


@compiled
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
