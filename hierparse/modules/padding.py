"""Padded batches of sentences."""

import torch
from torch import Tensor


def length_mask(lengths: Tensor, size: int | None = None) -> Tensor:
    """(batch, size). Without `size` it is the greatest length, which waits for the device."""
    positions = torch.arange(int(lengths.max()) if size is None else size, device=lengths.device)
    return positions < lengths[:, None]


def prepend_root(root: Tensor, words: Tensor) -> Tensor:
    return torch.cat([root.expand(words.size(0), 1, -1), words], 1)
