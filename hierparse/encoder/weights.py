"""An encoder's weights: fetched by name, checked, and kept in 8 bits."""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from filelock import FileLock
from huggingface_hub import constants
from tqdm import tqdm

from hierparse.errors import HierparseError, InputError, blaming

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
FOLDER_VARIABLE = "HIERPARSE_ENCODER"

# Without VNNI, x86 adds two products of an input (up to 255) and a weight in 16 bits. Any larger
# weights could overflow that.
LARGEST_WEIGHT = 64
TABLE = "embeddings.word_embeddings.weight"
PIECE_TABLE, OTHER_WEIGHTS = "pieces.npy", "layers.safetensors"
_ROWS_AT_ONCE = 10_000

Arrays = dict[str, np.ndarray]
logger = logging.getLogger("hierparse")


@dataclass(frozen=True)
class Borrowed:
    """What an export knows of the weights that it does not hold.

    source: a name on the hub, or a folder. `revision` and `megabytes` describe the download.
    names: those of the tensors that are borrowed, and `fingerprint` a digest of their values.
    outliers: for each linear layer, the few inputs that dwarf the rest.
    """

    source: str
    revision: str | None
    megabytes: int
    names: Sequence[str]
    fingerprint: str
    outliers: Mapping[str, Sequence[int]]

    def cached(self) -> Path:
        """The folder with their 8-bit form and the tokenizer. It appears whole or not at all."""
        key = hashlib.sha256(json.dumps([self.fingerprint, self.outliers]).encode()).hexdigest()
        folder = Path(_assets_folder(), "hierparse", key[:32])
        if folder.is_dir():
            return folder
        scratch = folder.with_suffix(".part")
        with blaming(folder.parent, "the encoder cannot be kept here; HF_HOME names another place"):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.is_dir():
                    shutil.rmtree(scratch, ignore_errors=True)
                    self._convert(self._fetch(), scratch)
                    scratch.rename(folder)
        return folder

    def to_settings(self) -> dict[str, Any]:
        return asdict(self)

    def _fetch(self) -> Path:
        def announce() -> None:
            logger.warning(
                f"Downloading the encoder {self.source} ({self.megabytes:,} MB) from the "
                "Hugging Face hub into its cache. This happens once."
            )

        return fetch(os.environ.get(FOLDER_VARIABLE) or self.source, self.revision, announce)

    def _convert(self, original: Path, target: Path) -> None:
        with blaming(original, "it is not the encoder that this model needs"):
            tensors = Tensors(original)
            if tensors.fingerprint(self.names) != self.fingerprint:
                raise HierparseError(f"it is not the {self.source} that this model was trained on")
        logger.warning(f"Turning the encoder into 8 bits, in {target.parent}. This happens once.")
        target.mkdir()
        shutil.copyfile(original / TOKENIZER, target / TOKENIZER)
        bands = tqdm(tensors.bands(TABLE), leave=False, disable=None, unit=" bands")
        rows, scales = zip(*(rounded(band, 127, axis=1) for band in bands), strict=True)
        np.save(target / PIECE_TABLE, np.concatenate(rows))
        floats = {name: tensors[name] for name in self.names if name != TABLE}
        others = in_8_bits(floats, self.outliers) | {TABLE: np.concatenate(scales)}
        (target / OTHER_WEIGHTS).write_bytes(safetensors.numpy.save(others))


def _assets_folder() -> str:
    """AllenNLP's own pins bring a client from before the hub's cache had this part."""
    return getattr(constants, "HF_ASSETS_CACHE", None) or f"{constants.hf_cache_home}/assets"


def fetch(source: str, revision: str | None, announce: Callable[[], None] = lambda: None) -> Path:
    """The folder with an encoder's weights and tokenizer. The hub is asked only if need be."""
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import

    try:
        paths = [try_to_load_from_cache(source, n, revision=revision) for n in (TOKENIZER, WEIGHTS)]
        if all(isinstance(path, str) for path in paths):
            return Path(str(paths[0])).parent
        hf_hub_download(source, TOKENIZER, revision=revision)
        announce()
        return Path(hf_hub_download(source, WEIGHTS, revision=revision)).parent
    except Exception as error:  # the hub's client raises those of its HTTP library too
        cause = (
            f"this encoder is no folder, and cannot be downloaded from the Hugging Face hub "
            f"({type(error).__name__}). Connect to the internet once, or put its {WEIGHTS} and "
            f"{TOKENIZER} in a folder and name that in {FOLDER_VARIABLE}"
        )
        raise InputError(source, None, cause) from error


class Tensors:
    """The tensors in an encoder's folder, as float32, named as in a bare `BertModel`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = safetensors.safe_open(folder / WEIGHTS, "numpy")
        self._stored_as = {_bare_name(name): name for name in self._file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> np.ndarray:
        return np.concatenate(list(self.bands(name)))

    def bands(self, name: str) -> Iterator[np.ndarray]:
        """Yields some rows at a time, since the table of pieces can take most of a gigabyte."""
        tensor = self._file.get_slice(self._stored_as[name])
        rows = tensor.get_shape()[0]
        for first in range(0, rows, _ROWS_AT_ONCE):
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
