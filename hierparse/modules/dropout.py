"""Dropout with one mask for many positions."""

import torch
from torch import Tensor, nn


def dropout_mask(like: Tensor, shape: tuple[int, ...], rate: float) -> Tensor:
    return (torch.rand(shape, device=like.device) >= rate).to(like.dtype) / (1 - rate)


class SharedDropout(nn.Module):
    """Drops the same features at every position of a sentence, in (batch, words, dim)."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return inputs
        return inputs * dropout_mask(inputs, (len(inputs), 1, inputs.size(-1)), self.rate)


class VectorDropout(nn.Module):
    """Drops each of a word's vectors whole, and scales up its others to make up for them."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, parts: list[Tensor]) -> list[Tensor]:
        if not self.training or self.rate == 0:
            return parts
        # (parts, batch, words, 1)
        kept = torch.rand(len(parts), *parts[0].shape[:-1], 1, device=parts[0].device) >= self.rate
        scale = kept * len(parts) / kept.sum(0).clamp(min=1)
        return [part * factor for part, factor in zip(parts, scale, strict=True)]
