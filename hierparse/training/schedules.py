"""When the learning rate falls, when dev is scored, and which score chooses the best epoch."""

from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import dump_metrics
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.metric_tracker import MetricTracker

from hierparse.data.vocabulary_record import read_record


@LearningRateScheduler.register("hierparse_exponential_decay")
class ExponentialDecay(LearningRateScheduler):
    """Decays the learning rate by steps.

    This is the schedule of Dozat et al. AllenNLP's own `exponential` counts epochs, whose length
    depends on the treebank.

    factor, steps: the learning rate is multiplied by factor^(step / steps).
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
class ValidationInterval(TrainerCallback):
    """Scores dev only now and then.

    AllenNLP's `should_validate_callback` archives the weights of another epoch than it scored.

    epochs: how many epochs apart. The first and the last epoch are always scored.
    """

    def __init__(self, serialization_dir: str, epochs: int) -> None:
        super().__init__(serialization_dir)
        if epochs < 1:
            raise ConfigurationError(f"epochs must be positive, not {epochs}")
        self.epochs = epochs

    def on_start(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        """`reduce_on_plateau` refuses an epoch without a score, so it is not told of those."""
        super().on_start(trainer, *args, **kwargs)
        scheduler = trainer._learning_rate_scheduler
        if isinstance(scheduler, ReduceOnPlateauLearningRateScheduler):
            step = scheduler.step
            scheduler.step = lambda score: trainer._should_validate_this_epoch and step(score)

    def on_batch(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        epoch = trainer._epochs_completed
        is_last = epoch + 1 == trainer._num_epochs
        trainer._should_validate_this_epoch = epoch % self.epochs == 0 or is_last

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        """AllenNLP repeats the last scores for an epoch that has none of its own."""
        if not trainer._should_validate_this_epoch and is_primary:
            for name in [name for name in metrics if name.startswith("validation_")]:
                del metrics[name]
            dump_metrics(f"{self.serialization_dir}/metrics_epoch_{epoch}.json", metrics)


@TrainerCallback.register("hierparse_inherited_metric")
class InheritedMetric(TrainerCallback):
    """Chooses a fine-tuned model's best epoch by the metric that chose the original's.

    A config cannot tell a tagger from a parser.
    """

    def on_start(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        metric = read_record(trainer.model.vocab).recipe["validation_metric"]
        trainer._metric_tracker.tracked_metrics = MetricTracker(metric).tracked_metrics
