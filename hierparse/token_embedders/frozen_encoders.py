"""Around a large pretrained encoder: caching and standardising its output, and not storing it."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from hierparse.errors import HierparseError

Key = TypeVar("Key", bound=Hashable)

_FINGERPRINT = "borrowed_fingerprint"
_MEASURED_BATCHES = 300
State = dict[str, Tensor]


class SentenceCache(Generic[Key]):
    """Keeps a frozen encoder's output for each sentence, in main memory, up to a size.

    Once full it keeps what it has. An epoch visits every sentence once, so dropping old entries
    would drop each just before it is needed again.
    """

    def __init__(self, megabytes: int) -> None:
        self.max_bytes = megabytes * 2**20
        # Its owner opens it at the first training step. A corpus being parsed is seen only once.
        self.is_open = False
        self.bytes = 0
        self.entries: dict[Key, Tensor] = {}

    def get(
        self, sentences: Sequence[Key], encode: Callable[[list[Key]], list[Tensor]]
    ) -> list[Tensor]:
        missing = [words for words in dict.fromkeys(sentences) if words not in self.entries]
        fresh = dict(zip(missing, encode(missing), strict=True)) if missing else {}
        for words, vectors in fresh.items():
            size = vectors.numel() * vectors.element_size()
            if self.is_open and self.bytes + size <= self.max_bytes:
                # A copy, for a view would keep its whole batch alive.
                self.entries[words] = vectors.to("cpu", copy=True)
                self.bytes += size
        return [fresh[words] if words in fresh else self.entries[words] for words in sentences]


class Standardiser(nn.BatchNorm1d):
    """Brings each feature of (words, dim) to mean 0 and variance 1, as measured in training."""

    def __init__(self, dim: int) -> None:
        super().__init__(dim, affine=False)

    def forward(self, words: Tensor) -> Tensor:
        if self.training and len(words) > 1:  # one word has no variance to measure
            return super().forward(words)
        return self.as_measured(words)

    def as_measured(self, words: Tensor) -> Tensor:
        assert self.running_mean is not None and self.running_var is not None
        return (words - self.running_mean) * (self.running_var + self.eps).rsqrt()


class SettlingStandardiser(Standardiser):
    """Measures the first batches of a run, and treats no batch by its own statistics."""

    def forward(self, words: Tensor) -> Tensor:
        assert self.num_batches_tracked is not None
        if self.training and self.num_batches_tracked < _MEASURED_BATCHES:
            self._measure(words.detach())
        return self.as_measured(words)

    def _measure(self, words: Tensor) -> None:
        mean, variance, count = self.running_mean, self.running_var, self.num_batches_tracked
        assert mean is not None and variance is not None and count is not None
        count += 1
        mean += (words.mean(0) - mean) / count
        # The 1 that it starts from counts as a batch, in case the first have few words.
        variance += ((words - mean).square().mean(0) - variance) / (count + 1)


def borrow_weights(module: nn.Module, names: list[str], source: str) -> None:
    """Keeps weights that are loaded by name anyway out of checkpoints and archives.

    `module` then saves a fingerprint in their place, and on loading keeps those it has.
    """
    module._register_state_dict_hook(partial(_leave_out, names))
    module._register_load_state_dict_pre_hook(partial(_restore, names, source), with_module=True)


def _fingerprint(weights: list[Tensor]) -> Tensor:
    """The norm of a sample of each: quick, and alike on every device up to rounding."""
    return torch.tensor([weight.flatten()[::11].double().norm().item() for weight in weights])


def _leave_out(names: list[str], module: nn.Module, state: State, prefix: str, _: Any) -> None:
    state[prefix + _FINGERPRINT] = _fingerprint([state.pop(prefix + name) for name in names])


def _restore(
    names: list[str], source: str, module: nn.Module, state: State, prefix: str, *_: Any
) -> None:
    weights = {prefix + name: module.get_parameter(name).detach() for name in names}
    saved, present = state.pop(prefix + _FINGERPRINT).cpu(), _fingerprint([*weights.values()])
    if saved.shape != present.shape or not torch.allclose(saved, present):
        raise HierparseError(f"{source} has other weights than this model was trained with")
    state.update(weights)
