"""Reads the original ELMo format: an options file and TensorFlow's weights in HDF5."""

import json
from pathlib import Path
from typing import cast

import h5py
import torch
from torch import Tensor

from hierparse.annotation.bilm_lexicon import BilmLexicon
from hierparse.errors import blaming
from hierparse.token_embedders.bilm.architecture import UNFIT, Architecture
from hierparse.token_embedders.bilm.network import BiLm
from hierparse.token_embedders.bilm.projected_lstm import ProjectedLstm


def read_original(options_path: Path, weights_path: Path) -> BiLm:
    with blaming(options_path, UNFIT):
        architecture = Architecture.from_original(json.loads(options_path.read_bytes()))
    bilm = BiLm(architecture, BilmLexicon.of_bytes())
    with blaming(weights_path, UNFIT), h5py.File(weights_path, "r") as file:
        bilm.tokens.load_state_dict(_token_weights(file, architecture))
        for number, layer in enumerate(bilm.layers):
            groups = [file[f"RNN_{k}/RNN/MultiRNNCell/Cell{number}/LSTMCell"] for k in (0, 1)]
            cast(ProjectedLstm, layer).load_directions([_direction(group) for group in groups])
    return bilm


def _token_weights(file: h5py.File, architecture: Architecture) -> dict[str, Tensor]:
    weights = {
        "characters.weight": _read(file, "char_embed"),
        "projection.weight": _read(file, "CNN_proj/W_proj").t(),
        "projection.bias": _read(file, "CNN_proj/b_proj"),
    }
    for k in range(len(architecture.filters)):
        weights[f"convolutions.{k}.weight"] = _read(file, f"CNN/W_cnn_{k}")[0].permute(2, 1, 0)
        weights[f"convolutions.{k}.bias"] = _read(file, f"CNN/b_cnn_{k}")
    for k in range(architecture.highway_layers):
        group = file[f"CNN_high_{k}"]
        # TensorFlow's gate opens for the transformed input, and AllenNLP's for the unchanged one.
        matrix = torch.cat([_read(group, "W_transform"), -_read(group, "W_carry")], -1)
        bias = torch.cat([_read(group, "b_transform"), -_read(group, "b_carry")])
        weights |= {f"highways._layers.{k}.weight": matrix.t(), f"highways._layers.{k}.bias": bias}
    return weights


def _direction(group: h5py.Group) -> dict[str, Tensor]:
    """TensorFlow orders the gates i, g, f, o, and adds 1 to the forget gate as it runs."""
    admit, candidate, keep, emit = _read(group, "W_0").chunk(4, -1)
    input_weight, state_weight = torch.cat([admit, keep, candidate, emit], -1).chunk(2)
    admit, candidate, keep, emit = _read(group, "B").chunk(4)
    return {
        "input_weight": input_weight,
        "state_weight": state_weight,
        "bias": torch.cat([admit, keep + 1, candidate, emit])[None],
        "projection": _read(group, "W_P_0"),
    }


def _read(group: h5py.Group, name: str) -> Tensor:
    return torch.from_numpy(group[name][...])
