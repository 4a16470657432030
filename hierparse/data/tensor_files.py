"""Reads what `torch.save` wrote, and unpickles nothing but tensors and plain containers.

torch's own `weights_only` is missing in 1.12 and has had holes up to 2.9. Here the pickle only
describes each tensor. Tensors are made afterwards, and torch checks their bounds.
"""

import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import torch
from torch import Tensor

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike

_DTYPES = {
    "BFloat16Storage": torch.bfloat16,
    "BoolStorage": torch.bool,
    "ByteStorage": torch.uint8,
    "CharStorage": torch.int8,
    "DoubleStorage": torch.float64,
    "FloatStorage": torch.float32,
    "HalfStorage": torch.float16,
    "IntStorage": torch.int32,
    "LongStorage": torch.int64,
    "ShortStorage": torch.int16,
}
_OLD_HEADERS = 3  # a magic number, a version and a description of the machine


class _View(NamedTuple):
    """A tensor, as a place in the storage with that key."""

    key: str
    offset: int
    size: tuple[int, ...]
    stride: tuple[int, ...]


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream, encoding="utf-8")
        self.dtypes: dict[str, torch.dtype] = {}

    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor" | "_rebuild_tensor_v2":
                return lambda key, offset, size, stride, *_: _View(key, offset, size, stride)
            case "torch._utils", "_rebuild_parameter":
                return lambda view, *_: view
            case (("torch" | "torch.cuda"), _) if name in _DTYPES:
                return _DTYPES[name]
        raise pickle.UnpicklingError(f"it asks for {module}.{name}")

    def persistent_load(self, storage: Any) -> str:
        _, dtype, key, _device, _size, *part_of_another = storage
        if any(part_of_another):
            raise pickle.UnpicklingError("it has a storage within a storage")
        self.dtypes[key] = dtype
        return str(key)


def read_tensors(path: PathLike) -> dict[str, Tensor]:
    """A state dict, on the CPU."""
    with open(path, "rb") as stream:
        try:
            state, storages = _read_zip(stream) if files.is_zip(Path(path)) else _read_old(stream)
            return dict(_with_tensors(state, storages))
        except Exception as error:  # pickle and zipfile raise nearly anything on damage
            cause = f"the weights are cut off, damaged or more than plain tensors ({error})"
            raise InputError(path, None, cause) from error


def _read_zip(stream: IO[bytes]) -> tuple[Any, dict[str, Tensor]]:
    with zipfile.ZipFile(stream) as archive:
        folder = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{folder}/data.pkl") as description:
            state = (unpickler := _Unpickler(description)).load()
        return state, {
            key: _storage(archive.read(f"{folder}/data/{key}"), dtype)
            for key, dtype in unpickler.dtypes.items()
        }


def _read_old(stream: IO[bytes]) -> tuple[Any, dict[str, Tensor]]:
    """The format before torch 1.6, which the published ELMoForManyLangs models have."""
    for _ in range(_OLD_HEADERS):
        _Unpickler(stream).load()
    state, storages = (unpickler := _Unpickler(stream)).load(), {}
    for key in _Unpickler(stream).load():
        count, dtype = int.from_bytes(stream.read(8), "little"), unpickler.dtypes[key]
        size = count * torch.empty(0, dtype=dtype).element_size()
        if len(content := stream.read(size)) < size:
            raise EOFError("it ends within a tensor")
        storages[key] = _storage(content, dtype)
    return state, storages


def _storage(content: bytes, dtype: torch.dtype) -> Tensor:
    return (
        torch.frombuffer(bytearray(content), dtype=dtype)
        if content
        else torch.empty(0, dtype=dtype)
    )


def _with_tensors(value: Any, storages: Mapping[str, Tensor]) -> Any:
    if isinstance(value, _View):
        return storages[value.key].as_strided(value.size, value.stride, value.offset)
    if isinstance(value, Mapping):
        return {name: _with_tensors(item, storages) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_with_tensors(item, storages) for item in value)
    return value
