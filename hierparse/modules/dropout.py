"""Dropout that draws few random numbers, some of it with one mask for many positions."""

import math

import torch
from torch import Tensor, nn

_LEVELS = 2**16


def dropout_mask(like: Tensor, shape: tuple[int, ...], rate: float) -> Tensor:
    """On a CPU, drawing is the slow part, so each draw of 64 bits serves four values."""
    size = math.prod(shape)
    bits = torch.empty(size // 4 + 1, dtype=torch.int64, device=like.device).random_(-(2**63), None)
    levels = bits.view(torch.int16)[:size].view(shape).float()
    return levels.ge_((rate - 0.5) * _LEVELS).div_(1 - rate or 1).to(like.dtype)


def dropped(inputs: Tensor, rate: float, training: bool) -> Tensor:
    """`torch.nn.functional.dropout`, in a quarter of its time on a CPU."""
    if inputs.is_cuda or not training or rate == 0:
        return nn.functional.dropout(inputs, rate, training)
    return inputs * dropout_mask(inputs, inputs.shape, rate)


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropped(input, self.p, self.training)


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
