"""Adapts a frozen network by a low-rank change to each of its linear layers (Hu et al. 2022)."""

import torch
from torch import Tensor, nn


class LowRankLinear(nn.Linear):
    """A linear layer whose weight is the frozen `weight` plus `up @ down`. It starts unchanged."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__(frozen.in_features, frozen.out_features, device="meta")
        self.weight, self.bias = frozen.weight, frozen.bias
        self.down = nn.Parameter(torch.randn(rank, self.in_features) * self.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, self.weight.addmm(self.up, self.down), self.bias)


def add_low_rank_changes(network: nn.Module, rank: int) -> None:
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            if type(layer) is nn.Linear:
                setattr(parent, name, LowRankLinear(layer, rank))


def low_rank_changes(network: nn.Module) -> dict[str, nn.Parameter]:
    """The factors of all changes, under the network's names for them."""
    return {
        f"{name}.{factor}": getattr(layer, factor)
        for name, layer in network.named_modules()
        if isinstance(layer, LowRankLinear)
        for factor in ("up", "down")
    }
