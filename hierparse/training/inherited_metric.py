from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.metric_tracker import MetricTracker

from hierparse.data.vocabulary_record import read_record


@TrainerCallback.register("hierparse_inherited_metric")
class InheritedMetric(TrainerCallback):
    """Chooses a fine-tuned model's best epoch by the metric that chose the original's.

    Registered as `hierparse_inherited_metric`. A config cannot tell a tagger from a parser.
    """

    def on_start(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        metric = read_record(trainer.model.vocab).recipe["validation_metric"]
        trainer._metric_tracker.tracked_metrics = MetricTracker(metric).tracked_metrics
