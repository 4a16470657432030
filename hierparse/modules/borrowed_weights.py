"""Keeps weights that are loaded by name anyway out of checkpoints and archives."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from hierparse.errors import HierparseError

_FINGERPRINT = "borrowed_fingerprint"

State = dict[str, Tensor]


def borrow_weights(module: nn.Module, names: list[str], source: str) -> None:
    """`module` then saves a fingerprint in their place, and on loading keeps those it has."""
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
