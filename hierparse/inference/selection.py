"""Chooses what to annotate next."""

import heapq
from collections.abc import Iterable

from hierparse.treebank.remarks import read_confidences
from hierparse.treebank.sentence import Sentence


def least_certain(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    """Of sentences parsed with confidence, those with the lowest mean, lowest first.

    Only `count` are held at a time. A repeated sentence is chosen once, and ties go to the earlier.
    """
    heap: list[tuple[float, int, tuple[str, ...]]] = []
    held: dict[tuple[str, ...], Sentence] = {}
    for position, sentence in enumerate(sentences):
        words = tuple(sentence.column("form"))
        confidences = [value for value in read_confidences(sentence) if value is not None]
        if confidences and words not in held:
            held[words] = sentence
            heapq.heappush(heap, (-sum(confidences) / len(confidences), -position, words))
            if len(heap) > count:
                del held[heapq.heappop(heap)[-1]]
    return [held[words] for _, _, words in sorted(heap, reverse=True)]
