"""What the readers of pretrained biLMs share. Every error names the file at fault."""

import inspect
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import torch
from torch import Tensor, nn

from hierparse.errors import InputError


@contextmanager
def blaming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(path, None, "this part of the ELMo model is missing") from error
    except KeyError as error:
        raise InputError(path, None, f"it does not match the model: no entry {error}") from error
    except Exception as error:  # pickle, zip, tar and HDF5 each have their own
        cause = f"it is cut off, damaged or does not match the model ({error})"
        raise InputError(path, None, cause) from error


def read_json(path: Path) -> Any:
    with blaming(path):
        return json.loads(path.read_bytes())


def read_tensors(source: Path | IO[bytes]) -> dict[str, Tensor]:
    """Never runs code from the file, on torch 1.13 and later."""
    can_refuse_code = "weights_only" in inspect.signature(torch.load).parameters
    options: dict[str, Any] = {"weights_only": True} if can_refuse_code else {}
    return torch.load(source, map_location="cpu", **options)


def load_layer(layer: nn.Module, directions: list[Mapping[str, Tensor]]) -> None:
    """Fill a `ProjectedLstm` from its forward and its backward weights."""
    weights = {name: torch.stack([d[name] for d in directions]) for name in directions[0]}
    layer.load_state_dict({**dict(layer.named_buffers()), **weights})
