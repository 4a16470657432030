"""Runs a module once for each distinct spelling in a batch."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from hierparse.modules.transfer import to_device


class Spellings(NamedTuple):
    """A batch's distinct words, as they are known on the host. The last is "", for padding."""

    words: list[str]
    rows: np.ndarray  # (distinct words, characters)
    positions: np.ndarray  # (batch, words)


class SpelledTensor(Tensor):
    """(batch, words, characters), which any embedder can read as the plain tensor that it is.

    It also remembers its `spellings`, so that ours need not fetch it back from the device.
    """

    spellings: Spellings

    # As with `nn.Parameter`, whatever is computed from it is a plain tensor.
    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    @classmethod
    def of(cls, spellings: Spellings) -> "SpelledTensor":
        return cls._remembering(torch.from_numpy(spellings.rows[spellings.positions]), spellings)

    def to(self, *args: Any, **kwargs: Any) -> "SpelledTensor":
        return self._remembering(super().to(*args, **kwargs), self.spellings)

    def __deepcopy__(self, memo: Any) -> "SpelledTensor":
        return self._remembering(self.clone(), self.spellings)

    @classmethod
    def _remembering(cls, tensor: Tensor, spellings: Spellings) -> "SpelledTensor":
        spelled = tensor.as_subclass(cls)
        spelled.spellings = spellings
        return spelled


def distinct_spellings(characters: Tensor) -> tuple[Tensor, Tensor]:
    """Split (..., characters) into its distinct rows, and each word's index among them."""
    rows, positions = _distinct_on_host(characters)
    return to_device(rows, characters.device), to_device(positions, characters.device)


def embed_by_type(
    characters: Tensor, encode: Callable[[Tensor, Tensor], Tensor], length_step: int
) -> Tensor:
    """Apply `encode(spellings, lengths)` to the distinct words, in bands of `length_step`."""
    rows, positions = _distinct_on_host(characters)
    lengths = np.count_nonzero(rows, axis=1).clip(min=1)
    bands = (lengths - 1) // length_step
    groups = [np.flatnonzero(bands == band) for band in np.unique(bands)]
    on_device = partial(to_device, device=characters.device)
    vectors = [
        encode(on_device(rows[group, : lengths[group].max()]), on_device(lengths[group]))
        for group in groups
    ]
    place_of_row = np.concatenate(groups).argsort()
    return torch.nn.functional.embedding(on_device(place_of_row[positions]), torch.cat(vectors))


def _distinct_on_host(characters: Tensor) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(characters, SpelledTensor):
        return characters.spellings.rows, characters.spellings.positions
    rows = np.ascontiguousarray(characters.reshape(-1, characters.size(-1)).cpu().numpy())
    # Comparing rows as raw bytes is many times faster than `torch.unique(dim=0)`.
    keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], inverse.reshape(characters.shape[:-1])
