"""What a run's dev set can tell, given its size and its annotation."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from allennlp.data import DataLoader
from allennlp.nn.util import dist_reduce_sum
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.metric_tracker import MetricTracker

from hierparse.annotation.annotator import Scorer, annotate_with
from hierparse.data.vocabulary_record import read_record
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.models import SentenceModel, TokenizerModel
from hierparse.models.sentence_model import RunningScores
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

logger = logging.getLogger(__name__)

_LEAST_SENTENCES = 5
# Fewer cannot tell apart the epochs of a fine-tuning, which differ by a few points.
ENOUGH_WORDS = 500
_BY_PREFERENCE = ("LAS", "UAS", "UPOS", "XPOS", "UFeats", "Lemmas")


def sentences_of(loader: DataLoader | None) -> list[Sentence]:
    instances = () if loader is None else loader.iter_instances()
    return [instance["sentences"].metadata for instance in instances if "sentences" in instance]


def in_a_row(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {score:.2f}" for name, score in scores.items())


@dataclass(frozen=True)
class DevSet:
    """Its counts are over all processes. `metrics` are those that its annotation allows."""

    sentences: int
    words: int
    metrics: list[str]

    @classmethod
    def of(cls, trainer: GradientDescentTrainer) -> "DevSet":
        """The first call must be made in every process."""
        if not hasattr(trainer, "_dev_set"):
            has_sentences = isinstance(trainer.model, SentenceModel | TokenizerModel)
            dev = sentences_of(trainer._validation_data_loader if has_sentences else None)
            metrics = [
                metric
                for metric, columns in COLUMNS_OF_METRIC.items()
                if dist_reduce_sum(
                    sum(all(set(s.column(c)) - {BLANK} for c in columns) for s in dev)
                )
            ]
            counts = map(dist_reduce_sum, (len(dev), sum(map(len, dev))))
            trainer._dev_set = cls(next(counts), next(counts), metrics)
        assert isinstance(trainer._dev_set, DevSet)
        return trainer._dev_set

    @property
    def is_too_small(self) -> bool:
        """A score of so few sentences would pass for a result, and is chance."""
        return 0 < self.sentences < _LEAST_SENTENCES

    @property
    def size(self) -> str:
        return f"{self.sentences:,} sentence{'s' * (self.sentences != 1)}, {self.words:,} words"

    def __str__(self) -> str:
        return f"dev ({self.size})" if self.sentences else "dev"


class BestEpoch(TrainerCallback):
    """Chooses by a metric that dev has, or takes the last if dev cannot tell. Every run has one."""

    def on_start(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        dev, tracker = DevSet.of(trainer), trainer._metric_tracker
        if not isinstance(trainer.model, SentenceModel) or not dev.sentences:
            return
        lacking = [
            m for _, m in tracker.tracked_metrics if m in {*COLUMNS_OF_METRIC} - {*dev.metrics}
        ]
        usable = [
            m for m in _BY_PREFERENCE if m in dev.metrics and m in trainer.model.scores.metrics
        ]
        is_chance = dev.words < ENOUGH_WORDS and read_record(trainer.model.vocab).recipe
        if dev.is_too_small or is_chance or (lacking and not usable):
            logger.info("The last epoch is kept, as %s is too little to judge by.", dev)
            tracker.combined_score = lambda _: float(trainer._epochs_completed)
        elif lacking:
            logger.info("Dev cannot give %s, so %s chooses the best epoch.", lacking[0], usable[0])
            tracker.tracked_metrics = MetricTracker(f"+{usable[0]}").tracked_metrics


def scores_on(gold: list[Sentence], model: Any, scorer: Scorer) -> RunningScores:
    """The model's own metrics, on sentences of one language."""
    scores = RunningScores(model.scores.metrics, model.scores.ignore_punctuation)
    if gold:
        scores.add(gold, annotate_with(scorer, gold), scorer.annotator_of(gold[0].language))
    return scores
