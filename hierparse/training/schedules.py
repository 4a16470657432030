"""When the learning rate falls, when dev is scored, and which score chooses the best epoch."""

import logging
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import dump_metrics
from allennlp.training import TrainerCallback
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
)

from hierparse.data.vocabulary_record import read_record
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.models import SentenceModel
from hierparse.training.dev_set import ENOUGH_WORDS
from hierparse.training.trainer import Callback, HierparseTrainer

logger = logging.getLogger(__name__)

_BY_PREFERENCE = ("LAS", "UAS", "UPOS", "XPOS", "UFeats", "Lemmas")


@LearningRateScheduler.register("hierparse_exponential_decay")
class ExponentialDecay(LearningRateScheduler):
    """Decays the learning rate by steps.

    This is the schedule of Dozat et al. AllenNLP's own `exponential` counts epochs, whose length
    depends on the treebank.

    factor: the learning rate is multiplied by factor^(step / steps).
    steps: the number of steps over which the rate falls by `factor`.
    """

    def __init__(
        self, optimizer: torch.optim.Optimizer, factor: float = 0.75, steps: int = 5000
    ) -> None:
        super().__init__(optimizer)
        self.factor = factor
        self.steps = steps
        self.steps_taken = 0

    def get_values(self) -> list[float]:
        return [rate * self.factor ** (self.steps_taken / self.steps) for rate in self.base_values]

    def step_batch(self, batch_num_total: Optional[int] = None) -> None:
        self.steps_taken = self.steps_taken + 1 if batch_num_total is None else batch_num_total
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate


@TrainerCallback.register("hierparse_validation_interval")
class ValidationInterval(Callback):
    """Scores dev only every few epochs.

    Use it in place of AllenNLP's `should_validate_callback`, which archives the weights of another
    epoch than it scored.

    epochs: the number of epochs between scorings. The first and the last epoch are always scored.
    """

    def __init__(self, serialization_dir: str, epochs: int) -> None:
        super().__init__(serialization_dir)
        if epochs < 1:
            raise ConfigurationError(f"epochs must be positive, not {epochs}")
        self.epochs = epochs

    def start(self, trainer: HierparseTrainer) -> None:
        trainer.skip_scheduler_without_scores()

    def on_batch(self, trainer: HierparseTrainer, *args: Any, **kwargs: Any) -> None:
        trainer.score_dev_if(lambda epoch: epoch % self.epochs == 0)

    def on_epoch(
        self,
        trainer: HierparseTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        """AllenNLP repeats the last scores for an epoch that has none of its own."""
        if not trainer.scores_this_epoch and is_primary:
            for name in [name for name in metrics if name.startswith("validation_")]:
                del metrics[name]
            dump_metrics(f"{self.serialization_dir}/metrics_epoch_{epoch}.json", metrics)


class BestEpoch(Callback):
    """Chooses the best epoch by a metric that dev has, or takes the last if dev cannot tell."""

    def start(self, trainer: HierparseTrainer) -> None:
        dev = trainer.dev
        if trainer.budget:
            trainer.choose_last_epoch()
            return
        if not isinstance(trainer.model, SentenceModel) or not dev.sentences:
            return
        lacking = [
            m for m in trainer.deciding_metrics if m in {*COLUMNS_OF_METRIC} - {*dev.metrics}
        ]
        usable = [
            m for m in _BY_PREFERENCE if m in dev.metrics and m in trainer.model.scores.metrics
        ]
        is_chance = dev.words < ENOUGH_WORDS and read_record(trainer.model.vocab).recipe
        if dev.is_too_small or is_chance or (lacking and not usable):
            logger.info("The last epoch is kept, as %s is too little to judge by.", dev)
            trainer.choose_last_epoch()
        elif lacking:
            logger.info("Dev cannot give %s, so %s chooses the best epoch.", lacking[0], usable[0])
            trainer.choose_epoch_by(f"+{usable[0]}")


@TrainerCallback.register("hierparse_inherited_metric")
class InheritedMetric(Callback):
    """Chooses a fine-tuned model's best epoch by the metric that chose the original's.

    The fine-tuning config cannot name the metric, since it does not know whether it trains a tagger
    or a parser.
    """

    def start(self, trainer: HierparseTrainer) -> None:
        trainer.choose_epoch_by(read_record(trainer.model.vocab).recipe["validation_metric"])
