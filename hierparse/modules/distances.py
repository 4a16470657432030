"""Scores for an arc's length and direction, which a BiLSTM is slow to learn from little data."""

from bisect import bisect_right

import torch
from torch import Tensor, nn

_BIN_STARTS = [2, 3, 4, 5, 6, 8, 11, 16, 23]
_BINS_A_SIDE = len(_BIN_STARTS) + 1

FAR = _BIN_STARTS[-1]
ROOT_BIN = 2 * _BINS_A_SIDE
# For head - dependent, from -FAR to FAR.
BIN_OF_OFFSET = [
    bisect_right(_BIN_STARTS, abs(offset)) + _BINS_A_SIDE * (offset > 0)
    for offset in range(-FAR, FAR + 1)
]


class DistanceScorer(nn.Module):
    """Each word says how far away it expects its head, and how far its dependents."""

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.of_dependent = nn.Linear(input_dim, ROOT_BIN + 1)
        self.of_head = nn.Linear(input_dim, ROOT_BIN + 1)
        self.bin_of_offset: Tensor
        self.register_buffer("bin_of_offset", torch.tensor(BIN_OF_OFFSET), persistent=False)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """(batch, dependent, head), from two (batch, words, dim) with ROOT first."""
        positions = torch.arange(heads.size(1), device=heads.device)
        offsets = (positions - positions[:, None]).clamp(-FAR, FAR)
        bins = self.bin_of_offset[offsets + FAR].masked_fill(positions == 0, ROOT_BIN)
        bins = bins.expand(heads.size(0), -1, -1)
        by_head = self.of_head(heads).transpose(1, 2).gather(1, bins)
        return self.of_dependent(dependents).gather(2, bins) + by_head
