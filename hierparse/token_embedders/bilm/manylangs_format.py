"""Reads an ELMoForManyLangs folder."""

import json
from pathlib import Path, PureWindowsPath
from typing import cast

from torch import Tensor

from hierparse.annotation.bilm_lexicon import BilmLexicon
from hierparse.data.tensor_files import read_tensors
from hierparse.errors import InputError, blaming
from hierparse.files import read_lines
from hierparse.token_embedders.bilm.architecture import UNFIT, Architecture
from hierparse.token_embedders.bilm.network import BiLm
from hierparse.token_embedders.bilm.projected_lstm import ProjectedLstm

FILES = ("token_embedder.pkl", "encoder.pkl", "char.dic", "word.dic")

_TABLES = {"word_emb_layer.embedding.": "words.", "char_emb_layer.embedding.": "characters."}
_MARKS = ("<oov>", "<bos>", "<eos>", "<pad>")


def read_manylangs(folder: Path) -> BiLm:
    architecture, origin = _read_architecture(folder)
    words, characters = {}, {}
    if architecture.word_dim:
        words = _read_dictionary(folder / "word.dic", _MARKS)
    if architecture.character_dim:
        characters = _read_dictionary(folder / "char.dic", (*_MARKS, "<bow>", "<eow>"))
    bilm = BiLm(architecture, BilmLexicon(words, characters))

    path = folder / "token_embedder.pkl"
    with blaming(path, UNFIT):
        weights = {_rename(key): value for key, value in read_tensors(path).items()}
    for name, table, entries in [("word", "words", words), ("char", "characters", characters)]:
        rows = weights.get(f"{table}.weight")
        if entries and rows is not None and len(rows) != max(entries.values()) + 1:
            cause = f"it has {len(entries)} entries, but {path.name} has {len(rows)} vectors"
            raise InputError(folder / f"{name}.dic", None, cause)
    with blaming(f"{path} (with the sizes in {origin})", UNFIT):
        bilm.tokens.load_state_dict(weights)

    path = folder / "encoder.pkl"
    with blaming(path, UNFIT):
        weights = read_tensors(path)
    with blaming(f"{path} (with the sizes in {origin})", UNFIT):
        if len(weights) != 8 * architecture.layers:
            raise ValueError(f"it does not hold {architecture.layers} layers")
        for number, layer in enumerate(bilm.layers):
            names = [f"forward_layer_{number}", f"backward_layer_{number}"]
            cast(ProjectedLstm, layer).load_directions(
                [_direction(weights, name) for name in names]
            )
    return bilm


def _read_architecture(folder: Path) -> tuple[Architecture, str]:
    """`config_path` is often a path on the author's computer, and some releases lack that file."""
    with blaming(folder / "config.json", UNFIT):
        named = json.loads((folder / "config.json").read_bytes())["config_path"]
        base_name = PureWindowsPath(named).name
    for path in (folder / named, folder / base_name):
        if path.is_file():
            with blaming(path, UNFIT):
                return Architecture.from_manylangs(json.loads(path.read_bytes())), path.name
    return Architecture(), f"the published models, as {base_name} is missing"


def _read_dictionary(path: Path, symbols: tuple[str, ...]) -> dict[str, int]:
    entries = {}
    for number, line in read_lines(path, keep_marks=True):
        if line:
            token, _, index = line.rpartition("\t")
            if not index.isdecimal():
                raise InputError(path, number, "expected a token, a tab and its id")
            entries[token] = int(index)
    if missing := [symbol for symbol in symbols if symbol not in entries]:
        raise InputError(path, None, f"it is cut off or damaged: {missing[0]} is missing")
    return entries


def _rename(key: str) -> str:
    for theirs, ours in _TABLES.items():
        key = key.replace(theirs, ours)
    return key


def _direction(weights: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    return {
        "input_weight": weights[f"{name}.input_linearity.weight"].t(),
        "state_weight": weights[f"{name}.state_linearity.weight"].t(),
        "bias": weights[f"{name}.state_linearity.bias"][None],
        "projection": weights[f"{name}.state_projection.weight"].t(),
    }
