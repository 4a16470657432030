from collections.abc import Sequence

import numpy as np
import torch
from allennlp.nn.util import dist_reduce_sum

from hierparse.evaluation.marks import mark, percentage
from hierparse.treebank.sentence import Sentence


class RunningScores:
    """The percentages of `hierparse evaluate`, summed over batches and over processes."""

    def __init__(self, metrics: Sequence[str], ignore_punctuation: bool) -> None:
        self.metrics = metrics
        self.ignore_punctuation = ignore_punctuation
        self.counts = np.zeros((len(metrics), 2), dtype=np.int64)

    def add(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> None:
        marks = mark(gold, predicted, self.ignore_punctuation)
        self.counts += [(marks.earned[m].sum(), marks.possible[m].sum()) for m in self.metrics]

    def get(self, reset: bool) -> dict[str, float]:
        counts = self.counts
        if reset:
            # Only at the end of an epoch is every process sure to be here.
            counts = dist_reduce_sum(torch.from_numpy(counts)).cpu().numpy()
            self.counts = np.zeros_like(counts)
        scores = {m: percentage(*pair) for m, pair in zip(self.metrics, counts, strict=True)}
        return {metric: score for metric, score in scores.items() if score is not None}
