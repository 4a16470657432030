from collections.abc import Iterator

import torch
from torch import Tensor, nn

from hierparse.modules.bfloat16 import MayUseBfloat16
from hierparse.modules.linear import linear_map
from hierparse.modules.transfer import to_device

# Scores are made a block at a time: a block stays in cache, and memory stays bounded.
_BLOCK_SCORES = {"cpu": 2**20, "cuda": 2**27}


class WindowSoftmax(MayUseBfloat16):
    """The biLM's output table, with the training loss of Liu et al., section 5.1.

    Training normalises over a first-in-first-out window of recent word types. It always holds
    `unknown` and the batch's own types, however many those are. Evaluation uses every word.
    """

    checkpointed = ("window",)

    def __init__(self, dim: int, words: int, window_size: int, unknown: int) -> None:
        super().__init__()
        self.table = nn.Linear(dim, words)
        nn.init.zeros_(self.table.bias)
        self.window_size = window_size
        self.unknown = unknown
        # Oldest first. Not a buffer, for each process has its own and an archive needs none.
        self.window = torch.empty(0, dtype=torch.long)

    def forward(self, states: Tensor, targets: Tensor) -> Tensor:
        """The summed negative log-likelihood of (positions,) targets given (positions, dim).

        With the targets on the host, keeping the window does not wait for the device.
        """
        weight: Tensor = self.table.weight
        bias: Tensor = self.table.bias
        if self.training:
            classes = self._advance(targets).sort().values
            targets, rows = torch.searchsorted(classes, targets), to_device(classes, states.device)
            weight, bias = weight.index_select(0, rows), bias.index_select(0, rows)
        targets = to_device(targets, states.device)
        return torch.stack(list(self._block_losses(states, targets, weight, bias))).sum()

    def _advance(self, targets: Tensor) -> Tensor:
        needed = torch.cat([targets, targets.new_tensor([self.unknown])]).unique()
        window = self.window.to(targets.device)
        window = torch.cat([window, needed[~torch.isin(needed, window)]])
        may_leave = ~torch.isin(window, needed)
        leaves = may_leave & (may_leave.cumsum(0) <= len(window) - self.window_size)
        self.window = window[~leaves]
        return self.window

    def _block_losses(
        self, states: Tensor, targets: Tensor, weight: Tensor, bias: Tensor
    ) -> Iterator[Tensor]:
        rows = max(256, _BLOCK_SCORES.get(states.device.type, 2**20) // len(bias))
        score = linear_map(weight, bias, self.uses_bfloat16(states.device))
        for block, gold in zip(states.split(rows), targets.split(rows), strict=True):
            yield nn.functional.cross_entropy(score(block), gold, reduction="sum")
