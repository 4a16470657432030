"""Padded batches of sentences, and their way to the device."""

import numpy as np
import torch
from torch import Tensor


def length_mask(lengths: Tensor, size: int | None = None) -> Tensor:
    """(batch, size). Without `size` it is the greatest length, which waits for the device."""
    positions = torch.arange(int(lengths.max()) if size is None else size, device=lengths.device)
    return positions < lengths[:, None]


def prepend_root(root: Tensor, words: Tensor) -> Tensor:
    return torch.cat([root.expand(words.size(0), 1, -1), words], 1)


def to_device(values: np.ndarray | Tensor, device: torch.device) -> Tensor:
    """Copies from the host without waiting for the work that is queued on a GPU."""
    tensor = torch.as_tensor(values)
    if device.type == "cuda" and not tensor.is_cuda:
        tensor = tensor.contiguous().pin_memory()
    return tensor.to(device, non_blocking=device.type == "cuda")
