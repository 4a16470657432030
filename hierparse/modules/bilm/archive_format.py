"""Reads the biLM out of an archive that `allennlp train` wrote, without running any of it."""

import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from hierparse import files
from hierparse.errors import InputError
from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.lexicon import Lexicon
from hierparse.modules.bilm.network import BiLm
from hierparse.modules.bilm.weight_files import blaming, read_tensors

WORDS, CHARACTERS = "tokens", "token_characters"

_MODEL_TYPES = ("hierparse_bilm", "hierparse.plugin.BidirectionalLanguageModel")


def bilm_for_vocabulary(architecture: Architecture, entries: Mapping[str, Sequence[str]]) -> BiLm:
    """`entries` lists `WORDS` and `CHARACTERS` in order, after their padding and unknown entry."""
    words = entries[WORDS] if architecture.word_dim else []
    characters = entries[CHARACTERS] if architecture.character_dim else []
    return BiLm(architecture, Lexicon.from_entries(words, characters, architecture.max_characters))


def read_archive(path: Path) -> BiLm:
    with blaming(path):
        with files.open_archive(path) as archive:
            contents = {m.name: f.read() for m in archive if (f := archive.extractfile(m))}
        model = json.loads(contents["config.json"])["model"]
        if model["type"] not in _MODEL_TYPES:
            raise InputError(path, None, f"it holds a {model['type']} model, not a hierparse_bilm")
        entries = {
            name: contents[f"vocabulary/{name}.txt"].decode().split("\n")[1:-1]
            for name in (WORDS, CHARACTERS)
        }
        bilm = bilm_for_vocabulary(Architecture(**model.get("architecture", {})), entries)
        weights = read_tensors(io.BytesIO(contents["weights.th"]))
        bilm.load_state_dict(
            {key.removeprefix("bilm."): w for key, w in weights.items() if key.startswith("bilm.")}
        )
    return bilm
