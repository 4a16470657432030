"""What a run's dev set can tell, given its size and its annotation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from allennlp.data import DataLoader
from allennlp.nn.util import dist_reduce_sum

from hierparse.annotation.annotator import Scorer, annotate_with
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.models.sentence_model import RunningScores
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

_LEAST_SENTENCES = 5
# Fewer cannot tell apart the epochs of a fine-tuning, which differ by a few points.
ENOUGH_WORDS = 500


def sentences_of(loader: DataLoader | None) -> list[Sentence]:
    instances = () if loader is None else loader.iter_instances()
    return [instance["sentences"].metadata for instance in instances if "sentences" in instance]


def in_a_row(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {score:.2f}" for name, score in scores.items())


@dataclass(frozen=True)
class DevSet:
    """The size of dev over all processes, and the `metrics` that its annotation allows."""

    sentences: int
    words: int
    metrics: list[str]

    @classmethod
    def of(cls, loader: DataLoader | None) -> "DevSet":
        dev = sentences_of(loader)
        metrics = [
            metric
            for metric, columns in COLUMNS_OF_METRIC.items()
            if dist_reduce_sum(sum(all(set(s.column(c)) - {BLANK} for c in columns) for s in dev))
        ]
        return cls(dist_reduce_sum(len(dev)), dist_reduce_sum(sum(map(len, dev))), metrics)

    @property
    def is_too_small(self) -> bool:
        """A score of so few sentences would pass for a result, and is chance."""
        return 0 < self.sentences < _LEAST_SENTENCES

    @property
    def size(self) -> str:
        return f"{self.sentences:,} sentence{'s' * (self.sentences != 1)}, {self.words:,} words"

    def __str__(self) -> str:
        return f"dev ({self.size})" if self.sentences else "dev"


def scores_on(gold: list[Sentence], model: Any, scorer: Scorer) -> RunningScores:
    """The model's own metrics, on sentences of one language."""
    scores = RunningScores(model.scores.metrics, model.scores.ignore_punctuation)
    if gold:
        scores.add(gold, annotate_with(scorer, gold), scorer.annotator_of(gold[0].language))
    return scores
