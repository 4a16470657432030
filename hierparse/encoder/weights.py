"""An encoder's weights: fetched by name, checked, and kept in 8 bits."""

import base64
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from filelock import FileLock
from tqdm import tqdm

from hierparse.encoder.download import (
    FOLDER_VARIABLE,
    TOKENIZER,
    WEIGHTS,
    assets_folder,
    at_hand,
    cannot_keep,
    download,
)
from hierparse.errors import Unavailable

# Without VNNI, x86 adds two products of an input (up to 255) and a weight in 16 bits. Any larger
# weights could overflow that.
LARGEST_WEIGHT = 64
TABLE = "embeddings.word_embeddings.weight"
PIECE_TABLE, OTHER_WEIGHTS = "pieces.npy", "layers.safetensors"
_ROWS_AT_ONCE = 10_000
_DOWNLOADS = 2  # the first may have gone on with a damaged part

Arrays = dict[str, np.ndarray]
logger = logging.getLogger("hierparse")


@dataclass(frozen=True)
class Borrowed:
    """What an export knows of the weights that it does not hold.

    source: a name on the hub, or a folder. `revision` and `megabytes` describe the download.
    names: those of the tensors that are borrowed, and `fingerprint` a digest of their values.
    outliers: for each linear layer, the few inputs that dwarf the rest.
    changes: of an adapted encoder, the factors of its low-rank changes, as `packed_changes` gives.
    """

    source: str
    revision: str | None
    megabytes: int
    names: Sequence[str]
    fingerprint: str
    outliers: Mapping[str, Sequence[int]]
    changes: str = ""

    def cached(self) -> Path:
        """The folder with their 8-bit form and the tokenizer. It appears whole or not at all."""
        identity = json.dumps([self.fingerprint, self.outliers]) + self.changes
        key = hashlib.sha256(identity.encode()).hexdigest()
        folder = assets_folder() / key[:32]
        if folder.is_dir():
            return folder
        scratch = folder.with_suffix(".part")
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.is_dir():
                    shutil.rmtree(scratch, ignore_errors=True)
                    with self._original() as original:
                        self._convert(original, scratch)
                    scratch.rename(folder)
        except OSError as error:
            shutil.rmtree(scratch, ignore_errors=True)
            raise Unavailable(f"{self.source}: {cannot_keep(error)}") from error
        return folder

    def to_settings(self) -> dict[str, Any]:
        return asdict(self)

    @contextmanager
    def _original(self) -> Iterator[Path]:
        """A folder with the right weights. A download is deleted once it has served."""
        source = os.environ.get(FOLDER_VARIABLE) or self.source
        if found := at_hand(source, self.revision):
            if self._is_in(found):
                yield found
                return
            if Path(source).is_dir():
                raise Unavailable(
                    f"{source}: it is not the {self.source} that this model was trained on. "
                    f"{FOLDER_VARIABLE} must name a folder with its {WEIGHTS} and {TOKENIZER}"
                )
        for _ in range(_DOWNLOADS):
            if is_right := self._is_in(found := download(source, self.revision, self.megabytes)):
                yield found
            shutil.rmtree(found)
            if is_right:
                return
        raise Unavailable(
            f"{source}: the download is damaged, or is not the encoder that this model was "
            f"trained on. Try again, or name a folder with the right one in {FOLDER_VARIABLE}"
        )

    def _is_in(self, folder: Path) -> bool:
        try:
            return Tensors(folder).fingerprint(self.names) == self.fingerprint
        except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError):
            return False

    def _convert(self, original: Path, target: Path) -> None:
        tensors = Tensors(original)
        logger.warning(f"Turning the encoder into 8 bits, in {target.parent}. This happens once.")
        target.mkdir()
        shutil.copyfile(original / TOKENIZER, target / TOKENIZER)
        bands = tqdm(tensors.bands(TABLE), leave=False, disable=None, unit=" bands")
        rows, scales = zip(*(rounded(band, 127, axis=1) for band in bands), strict=True)
        np.save(target / PIECE_TABLE, np.concatenate(rows))
        floats = {name: tensors[name] for name in self.names if name != TABLE}
        others = in_8_bits(with_changes(floats, self.changes), self.outliers)
        others[TABLE] = np.concatenate(scales)
        (target / OTHER_WEIGHTS).write_bytes(safetensors.numpy.save(others))


class Tensors:
    """The tensors in an encoder's folder, as float32, named as in a bare `BertModel`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stored_as = {_bare_name(name): name for name in self._opened().keys()}  # noqa: SIM118

    def _opened(self) -> Any:
        return safetensors.safe_open(self._folder / WEIGHTS, "numpy")

    def __getitem__(self, name: str) -> np.ndarray:
        return np.concatenate(list(self.bands(name)))

    def bands(self, name: str) -> Iterator[np.ndarray]:
        """Yields some rows at a time, since the table of pieces can take most of a gigabyte.

        An open file keeps in memory all that was read of it.
        """
        rows = self._opened().get_slice(self._stored_as[name]).get_shape()[0]
        for first in range(0, rows, _ROWS_AT_ONCE):
            tensor = self._opened().get_slice(self._stored_as[name])
            yield tensor[first : min(first + _ROWS_AT_ONCE, rows)].astype(np.float32)

    def fingerprint(self, names: Sequence[str]) -> str:
        """A digest of these tensors and of the pieces, however the files are laid out."""
        pieces = json.loads((self._folder / TOKENIZER).read_bytes())["model"]["vocab"]
        in_order = (
            sorted(pieces, key=pieces.__getitem__) if isinstance(pieces, dict) else dict(pieces)
        )
        digest = hashlib.sha256(json.dumps(list(in_order)).encode())
        for name in names:
            digest.update(name.encode())
            for band in self.bands(name):
                digest.update(band.tobytes())
        return digest.hexdigest()


def _bare_name(name: str) -> str:
    name = re.sub(r"^\w+\.(?=embeddings\.|encoder\.)", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace(".beta", ".bias")


def packed_changes(factors: Mapping[str, np.ndarray]) -> str:
    """Each layer's `up` and `down`, in 8 bits and as text."""
    arrays = {}
    for name, values in factors.items():
        arrays[name], arrays[f"{name}.scale"] = in_whole_steps(values)
    return base64.b64encode(safetensors.numpy.save(arrays)).decode() if arrays else ""


def with_changes(floats: Mapping[str, np.ndarray], changes: str) -> Arrays:
    """The weights of an adapted encoder. Products of integers are alike on every machine."""
    arrays = dict(floats)
    stored = safetensors.numpy.load(base64.b64decode(changes)) if changes else {}
    for layer in (name.removesuffix(".up") for name in stored if name.endswith(".up")):
        up, down = (stored[f"{layer}.{n}"] * stored[f"{layer}.{n}.scale"] for n in ("up", "down"))
        arrays[f"{layer}.weight"] = floats[f"{layer}.weight"] + up @ down
    return arrays


def in_whole_steps(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers of 8 bits, and their step. That is a power of two, so rounding twice is harmless."""
    step = np.exp2(np.ceil(np.log2(np.abs(values).max(keepdims=True).clip(min=1e-20) / 127)))
    return np.ascontiguousarray((values / step).round(), np.int8), step.astype(np.float32)


def in_8_bits(floats: Mapping[str, np.ndarray], outliers: Mapping[str, Sequence[int]]) -> Arrays:
    """A linear layer's `weight` becomes integers of (inputs, outputs), with `scales` beside it.

    Its outliers would leave the other inputs no bits, so their rows stay apart as `floats`.
    """
    arrays = dict(floats)
    for layer, inputs in outliers.items():
        if f"{layer}.weight" in floats:
            weight = floats[f"{layer}.weight"].T.copy()
            arrays[f"{layer}.floats"], weight[inputs] = weight[inputs], 0
            integers, scales = rounded(weight, LARGEST_WEIGHT, axis=0)
            arrays[f"{layer}.weight"], arrays[f"{layer}.scales"] = integers, scales
    return arrays


def rounded(values: np.ndarray, largest: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Integers up to `largest`, and the scale of each line along the axis."""
    scales = np.abs(values).max(axis, keepdims=True).clip(min=1e-20) / largest
    return np.ascontiguousarray((values / scales).round(), np.int8), scales.squeeze(axis)
