"""Batches budgeted by cost, so that one long sentence does not swell the others."""

import math
import os
from collections.abc import Iterable, Sequence

from hierparse.treebank.sentence import Sentence

# From about this length on, scoring all pairs of words costs as much as encoding them.
_QUADRATIC_LENGTH = 256

# One core multiplies by about this many weights in five seconds.
_WINDOW_PRODUCTS = 10**11
_LEAST_WINDOW_WORDS, MAX_WINDOW_WORDS = 500, 25_000


def cpu_cores() -> int:
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def window_words(weights: int) -> int:
    """How many words a processor is given at once, so that output moves every few seconds.

    It goes by the model's size and not by the clock, so that every run has the same batches.
    """
    return min(max(_WINDOW_PRODUCTS // max(weights, 1), _LEAST_WINDOW_WORDS), MAX_WINDOW_WORDS)


def batch_by_cost(
    lengths: Sequence[int], order: Iterable[int], max_words: int, max_padding: float = math.inf
) -> list[list[int]]:
    """Cut `order` into batches of at most `max_words` padded words.

    Words of very long sentences count extra. A sentence over the budget is a batch of its own,
    and one that would more than double a batch's padded size starts a new batch. So does one
    that would bring its padding over `max_padding` words.
    """
    batches: list[list[int]] = []
    longest = words = 0
    for index in order:
        width = max(longest, lengths[index])
        cost = width * max(1.0, width / _QUADRATIC_LENGTH)
        is_outlier = width > 2 * longest + 16
        size = len(batches[-1]) if batches else 0
        is_full = (size + 1) * cost > max_words or size * width - words > max_padding
        if not batches or is_outlier or is_full:
            batches.append([])
            width, words = lengths[index], 0
        batches[-1].append(index)
        longest, words = width, words + lengths[index]
    return batches


def by_language(sentences: Iterable[Sentence]) -> list[list[int]]:
    """The positions of each language's sentences. A batch is always of one language."""
    positions: dict[str, list[int]] = {}
    for position, sentence in enumerate(sentences):
        positions.setdefault(sentence.language, []).append(position)
    return list(positions.values())


def sorted_batches(
    sentences: Sequence[Sentence], max_words: int, max_padding: float = math.inf
) -> list[list[int]]:
    """The positions of the sentences that have words, in batches of similar length."""
    lengths, batches = list(map(len, sentences)), []
    for positions in by_language(sentences):
        order = sorted(filter(lengths.__getitem__, positions), key=lengths.__getitem__)
        batches += batch_by_cost(lengths, order, max_words, max_padding)
    return batches
