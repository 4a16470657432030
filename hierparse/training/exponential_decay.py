from typing import Optional

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("hierparse_exponential_decay")
class ExponentialDecay(LearningRateScheduler):
    """Decays the learning rate by steps. Registered as `hierparse_exponential_decay`.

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
