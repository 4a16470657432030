"""A learning rate that goes by the clock, so that a run is at its best when its time is up."""

import itertools
import math
import time
from collections.abc import Iterator
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, TensorDict
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("hierparse_budget")
class TimeBudget(LearningRateScheduler):
    """Lowers the learning rate linearly, to zero when the epochs or the minutes run out.

    A run with `minutes` ends when they are up, keeps its last weights, and cannot be repeated
    exactly.

    minutes: the time from the first batch to the last. A recovered run goes on from the time that
        its checkpoint had taken.
    warmup_steps: the rate rises over this many steps at the start.
    num_epochs: the trainer fills this in.
    num_steps_per_epoch: the trainer fills this in.
    """

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        num_epochs: int,
        num_steps_per_epoch: int,
        minutes: Optional[float] = None,
        warmup_steps: int = 0,
    ) -> None:
        super().__init__(optimizer)
        if minutes is not None and minutes < 0:
            raise ConfigurationError(f"minutes must not be negative: {minutes}")
        self.seconds = math.inf if minutes is None else 60 * minutes
        self.steps, self.warmup_steps = num_epochs * num_steps_per_epoch, warmup_steps
        self.steps_taken, self.seconds_taken = 0, 0.0
        self._last_step: float | None = None

    @property
    def is_limited(self) -> bool:
        return self.seconds < math.inf

    @property
    def is_spent(self) -> bool:
        return self.steps_taken > 0 and self.seconds_taken >= self.seconds

    @property
    def seconds_left(self) -> float:
        return self.seconds_taken * (1 / self._progress - 1) if self._progress else self.seconds

    @property
    def _progress(self) -> float:
        by_clock = self.seconds_taken / self.seconds if self.seconds else 1
        return min(max(self.steps_taken / self.steps, by_clock), 1)

    def get_values(self) -> list[float]:
        share = min((self.steps_taken + 1) / (self.warmup_steps + 1), 1 - self._progress)
        return [rate * share for rate in self.base_values]

    def step_batch(self, batch_num_total: Optional[int] = None) -> None:
        now = time.monotonic()
        self.seconds_taken += now - (self._last_step or now)
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate
        self.steps_taken, self._last_step = self.steps_taken + 1, now

    def state_dict(self) -> dict[str, Any]:
        return {**super().state_dict(), "_last_step": None}


class CutShort:
    """A loader whose batches end when the budget is spent."""

    def __init__(self, loader: DataLoader, budget: TimeBudget) -> None:
        self._loader, self._budget = loader, budget

    def __iter__(self) -> Iterator[TensorDict]:
        return itertools.takewhile(lambda _: not self._budget.is_spent, self._loader)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def __len__(self) -> int:
        return len(self._loader)
