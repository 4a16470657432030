from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import dump_metrics
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.learning_rate_schedulers import ReduceOnPlateauLearningRateScheduler


@TrainerCallback.register("hierparse_validation_interval")
class ValidationInterval(TrainerCallback):
    """Scores dev only now and then. Registered as `hierparse_validation_interval`.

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
