from collections.abc import Callable, Sequence

import numpy as np
import torch
from allennlp.nn.util import dist_reduce_sum

from hierparse.annotation.labels import annotated_values
from hierparse.evaluation.marks import mark, percentage
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.treebank.sentence import Sentence

ReadColumn = Callable[[Sentence, str], list[str | None]]


def annotated_words(
    gold: Sequence[Sentence], metric: str, read: ReadColumn = annotated_values
) -> np.ndarray:
    masks = [
        [value is not None for sentence in gold for value in read(sentence, column)]
        for column in COLUMNS_OF_METRIC[metric]
    ]
    return np.all(masks, axis=0)


class RunningScores:
    """The percentages of `hierparse evaluate` on annotated words, over batches and processes."""

    def __init__(self, metrics: Sequence[str], ignore_punctuation: bool) -> None:
        self.metrics = metrics
        self.ignore_punctuation = ignore_punctuation
        self.counts = np.zeros((len(metrics), 2), dtype=np.int64)

    def add(
        self,
        gold: Sequence[Sentence],
        predicted: Sequence[Sentence],
        read: ReadColumn = annotated_values,
    ) -> None:
        marks = mark(gold, predicted, self.ignore_punctuation)
        for counts, metric in zip(self.counts, self.metrics, strict=True):
            words = annotated_words(gold, metric, read)
            counts += marks.earned[metric][words].sum(), marks.possible[metric][words].sum()

    def get(self, reset: bool) -> dict[str, float]:
        counts = self.counts
        if reset:
            # Only at the end of an epoch is every process sure to be here.
            counts = dist_reduce_sum(torch.from_numpy(counts)).cpu().numpy()
            self.counts = np.zeros_like(counts)
        scores = {m: percentage(*pair) for m, pair in zip(self.metrics, counts, strict=True)}
        return {metric: score for metric, score in scores.items() if score is not None}
