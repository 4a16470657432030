"""The trainer. Only it and its base touch the private state of AllenNLP's trainer."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader
from allennlp.training import Trainer, TrainerCallback
from allennlp.training.learning_rate_schedulers import ReduceOnPlateauLearningRateScheduler
from allennlp.training.metric_tracker import MetricTracker
from torch.nn.parallel import DistributedDataParallel

from hierparse.models import BidirectionalLanguageModel, SentenceModel, TokenizerModel
from hierparse.training.budget import CutShort, TimeBudget
from hierparse.training.dev_set import DevSet
from hierparse.training.recovery import RecoveringTrainer
from hierparse.treebank.streams import seldom_collecting

# The callback behind each option, in the order in which they run.
OPTIONS = {
    "calibration": "hierparse_calibration",
    "validation_interval": "hierparse_validation_interval",
    "tokenizer": "hierparse_tokenizer_training",
    "tokenizer_storage": "hierparse_tokenizer_storage",
    "agreement": "hierparse_agreement",
    "inherited_metric": "hierparse_inherited_metric",
    "eight_bit_encoder": "hierparse_eight_bit_encoder",
    "holding": "hierparse_holding",
    "teacher_vectors": "hierparse_teacher_vectors",
}
_DESCRIPTION = "hierparse_description"


@Trainer.register("hierparse_trainer", constructor="from_partial_objects")
class HierparseTrainer(RecoveringTrainer):
    """AllenNLP's `gradient_descent` trainer with all its options, and the default in its place.

    It recovers a run exactly, chooses the best epoch by a score that dev can give, and prints a
    line for each epoch. It also has an option for each of our [callbacks](#callbacks):
    `calibration`, `validation_interval`, `tokenizer`, `tokenizer_storage`, `agreement`,
    `inherited_metric`, `eight_bit_encoder`, `holding`, `teacher_vectors` and `description`. Such an
    option takes that callback's settings, where `{}` gives the defaults and `null` leaves it out.
    Every run has a description.
    """

    data_loader: Any

    @classmethod
    def from_params(cls, params: Params, *args: Any, **extras: Any) -> Trainer:
        """A callback that is also listed in `callbacks` runs once, with the settings of both."""
        config = params.params
        named = {kind: config.pop(option, None) for option, kind in OPTIONS.items()}
        named[_DESCRIPTION] = config.pop("description", None) or {}
        class_of, others = TrainerCallback.resolve_class_name, []
        kinds = {class_of(kind)[0]: kind for kind in named}
        for listed in config.get("callbacks") or ():
            listed = {"type": listed} if isinstance(listed, str) else listed
            if kind := kinds.get(class_of(listed["type"])[0]):
                named[kind] = (named[kind] or {}) | listed
            else:
                others.append(listed)
        if wrong := [its for its in named.values() if not isinstance(its, dict | None)]:
            raise ConfigurationError(f"the trainer's options take {{}} or null, not {wrong[0]!r}")
        *ours, description = ({"type": k, **its} for k, its in named.items() if its is not None)
        checks, progress = (
            [{"type": f"hierparse.plugin.{name}"} for name in names]
            for names in (["GivenTagsCheck", "BestEpoch"], ["Progress"])
        )
        config["callbacks"] = [*ours, *others, *checks, description, *progress]
        return super().from_params(params, *args, **extras)

    @property
    def dev_loader(self) -> DataLoader | None:
        return self._validation_data_loader

    @cached_property
    def dev(self) -> DevSet:
        """The first use must be made in every process."""
        has_sentences = isinstance(self.model, SentenceModel | TokenizerModel)
        return DevSet.of(self.dev_loader if has_sentences else None)

    @property
    def epochs(self) -> int:
        return self._num_epochs

    @property
    def is_recovered(self) -> bool:
        return bool(self._start_after_epochs_completed + self._total_batches_completed)

    @property
    def scores_this_epoch(self) -> bool:
        return self._should_validate_this_epoch

    @property
    def deciding_metrics(self) -> list[str]:
        return [name for _, name in self._metric_tracker.tracked_metrics]

    def choose_epoch_by(self, metric: str | list[str]) -> None:
        self._metric_tracker.tracked_metrics = MetricTracker(metric).tracked_metrics

    def choose_last_epoch(self) -> None:
        self._metric_tracker.combined_score = lambda _: float(self._epochs_completed)

    def score_dev_if(self, is_due: Callable[[int], bool]) -> None:
        """Dev is scored after the running epoch if its number is due, or if it is the last."""
        epoch = self._epochs_completed
        self._should_validate_this_epoch = is_due(epoch) or epoch + 1 == self._num_epochs

    def skip_scheduler_without_scores(self) -> None:
        """`reduce_on_plateau` refuses an epoch without a score, so it is not told of those."""
        scheduler = self._learning_rate_scheduler
        if isinstance(scheduler, ReduceOnPlateauLearningRateScheduler):
            step = scheduler.step
            scheduler.step = lambda score: self.scores_this_epoch and step(score)

    def scale_learning_rate(self, share: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] *= share
        if scheduler := self._learning_rate_scheduler:
            scheduler.base_values = [rate * share for rate in scheduler.base_values]

    @property
    def budget(self) -> TimeBudget | None:
        """The scheduler, if it limits the run's minutes."""
        scheduler = self._learning_rate_scheduler
        return scheduler if isinstance(scheduler, TimeBudget) and scheduler.is_limited else None

    def _try_train(self) -> Any:
        """Adam's averages for rare words fade to denormal numbers, which slow many processors."""
        if self.budget and self._distributed:
            raise ConfigurationError("hierparse_budget takes no minutes in distributed training")
        torch.set_flush_denormal(True)
        try:
            with seldom_collecting():
                return super()._try_train()
        finally:
            torch.set_flush_denormal(False)

    def _train_epoch(self, epoch: int) -> Any:
        if (budget := self.budget) is None:
            return super()._train_epoch(epoch)
        loader = self.data_loader
        self.data_loader = CutShort(loader, budget)
        try:
            return super()._train_epoch(epoch)
        finally:
            self.data_loader = loader
            if budget.is_spent:
                self._should_validate_this_epoch = True
                self._metric_tracker.should_stop_early = lambda: True

    def _validation_loss(self, epoch: int) -> Any:
        """In distributed training, AllenNLP would stop where one process runs out of dev batches.

        Our models add up their counts only at the end, so no process need wait for another.
        """
        is_ours = isinstance(
            self.model, SentenceModel | TokenizerModel | BidirectionalLanguageModel
        )
        if not (is_ours and isinstance(self._pytorch_model, DistributedDataParallel)):
            return super()._validation_loss(epoch)
        alone = copy.copy(self)
        alone._distributed, alone._ddp_wrapped_model = False, None
        return alone._validation_loss(epoch)


class Callback(TrainerCallback):
    """The base of our callbacks, which work with our trainer."""

    def start(self, trainer: HierparseTrainer) -> None:
        """Runs in every process, before the first epoch."""

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        """Runs once, in the primary process, and only if training has succeeded."""

    def on_start(self, trainer: Trainer, is_primary: bool = True, **kwargs: Any) -> None:
        if not isinstance(trainer, HierparseTrainer):
            raise ConfigurationError(f"{type(self).__name__} needs the trainer hierparse_trainer")
        self.start(trainer)

    def on_end(
        self, trainer: HierparseTrainer, metrics: Any = None, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if metrics is not None and is_primary:
            self.finish(trainer, metrics)
