"""Runs a module once for each distinct spelling in a batch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor


def distinct_spellings(characters: Tensor) -> tuple[Tensor, Tensor]:
    """Split (..., characters) into its distinct rows, and each word's index among them."""
    rows = np.ascontiguousarray(characters.reshape(-1, characters.size(-1)).cpu().numpy())
    # Comparing rows as raw bytes is many times faster than `torch.unique(dim=0)`.
    keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return (
        torch.from_numpy(rows[first]).to(characters.device),
        torch.from_numpy(inverse).view(characters.shape[:-1]).to(characters.device),
    )


def embed_by_type(
    characters: Tensor, encode: Callable[[Tensor, Tensor], Tensor], length_step: int
) -> Tensor:
    """Apply `encode(spellings, lengths)` to the distinct words, in bands of `length_step`."""
    spellings, inverse = distinct_spellings(characters)
    lengths = (spellings != 0).sum(-1).clamp(min=1)
    bands = torch.div(lengths - 1, length_step, rounding_mode="floor")
    groups = [(bands == band).nonzero()[:, 0] for band in bands.unique()]
    vectors = [
        encode(spellings[group, : int(lengths[group].max())], lengths[group]) for group in groups
    ]
    return torch.nn.functional.embedding(torch.cat(groups).argsort()[inverse], torch.cat(vectors))
