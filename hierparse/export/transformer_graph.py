"""An encoder of BERT's family as an 8-bit graph, which names the weights that it borrows."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hierparse.data.indexers import PieceIndexer
from hierparse.encoder.download import TOKENIZER, WEIGHTS, at_hand, download
from hierparse.encoder.pieces import Framing
from hierparse.encoder.weights import (
    TABLE,
    Arrays,
    Borrowed,
    Tensors,
    in_8_bits,
    packed_changes,
)
from hierparse.errors import HierparseError, NotExportable
from hierparse.export.graph import FLOAT, RUNTIME_DOMAIN, Graph
from hierparse.export.integer_layers import IntegerLayers, Rounded
from hierparse.modules.low_rank import low_rank_changes
from hierparse.record import Settings
from hierparse.token_embedders.transformer import TransformerEmbedder

_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
_PROJECTIONS = [f"attention.self.{name}" for name in ("query", "key", "value")]
_SAMPLE_SENTENCES, _SAMPLE_PIECES = 48, 24
_OUTLIERS = 16
_LEAST_GELU = -0.17

Outliers = dict[str, list[int]]


def transformer_graph(embedder: TransformerEmbedder, indexer: Any) -> tuple[Settings, bytes]:
    """What an `Encoder` runs: from the vectors of pieces to the embedder's layers, joined."""
    model, source = embedder.transformer_model, embedder.model_name
    config = model.config
    is_usual = (getattr(config, name, None) for name in ("hidden_act", "position_embedding_type"))
    if config.model_type not in _FAMILY or tuple(is_usual) != ("gelu", "absolute"):
        raise NotExportable(f"the encoder {source}", model)
    if type(indexer) is not PieceIndexer:
        raise NotExportable("the transformer's indexer", indexer)
    revision = None if Path(source).is_dir() else getattr(config, "_commit_hash", None)
    folder = at_hand(source, revision) or download(source, revision)
    if missing := [name for name in (WEIGHTS, TOKENIZER) if not (folder / name).is_file()]:
        raise HierparseError(f"{source} has no {missing[0]}; `save_pretrained` writes one")
    factors = low_rank_changes(model)
    changes = packed_changes({name: f.detach().cpu().numpy() for name, f in factors.items()})
    parameters = {
        n: p for n, p in model.named_parameters() if "pooler" not in n and n not in factors
    }
    names = [name for name, parameter in parameters.items() if not parameter.requires_grad]
    megabytes = round((folder / WEIGHTS).stat().st_size / 1e6)
    outliers, fingerprint = _outliers(model, indexer.framing), Tensors(folder).fingerprint(names)
    borrowed = Borrowed(source, revision, megabytes, names, fingerprint, outliers, changes)
    floats = {name: p.detach().cpu().numpy() for name, p in parameters.items() if name != TABLE}
    writer = _Writer(config, floats, outliers, set(names))
    settings = {
        "borrowed": borrowed.to_settings(),
        "framing": list(indexer.framing),
        "prefix": indexer.prefix,
        "dim": embedder.standardiser.num_features,
    }
    return settings, writer.finish(embedder.layer_groups)


@torch.no_grad()
def _outliers(model: Any, framing: Framing) -> Outliers:
    """The inputs of each linear layer that grow largest on some made-up sentences."""
    # Frequent pieces have low ids.
    shares = np.random.default_rng(0).random((_SAMPLE_SENTENCES, _SAMPLE_PIECES))
    ids = (model.config.vocab_size**shares**0.5).astype(int).tolist()
    segments = torch.tensor([framing.segments(row)[0] for row in ids], device=model.device)
    outliers: Outliers = {}

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].flatten(0, 1).abs().amax(0)
        outliers[name] = sorted(largest.topk(min(_OUTLIERS, len(largest) // 2)).indices.tolist())

    with ExitStack() as hooks:
        for name, layer in model.encoder.named_modules(prefix="encoder"):
            if isinstance(layer, nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(partial(note, name)))
        model.eval()(segments)
    return outliers


class _Writer:
    """Outside attention, the pieces of all sentences are the rows of one matrix."""

    def __init__(self, config: Any, floats: Arrays, outliers: Outliers, borrowed: set[str]) -> None:
        self._config, self._outliers, self._borrowed = config, outliers, borrowed
        self._arrays = in_8_bits(floats, outliers)
        self._graph = Graph()
        self._integers = IntegerLayers(self._graph)
        self._parts: dict[str, tuple[Rounded, str]] = {}

    def finish(self, layer_groups: list[list[int]]) -> bytes:
        graph = self._graph
        pieces = graph.input("pieces", FLOAT, 3)
        sentences = graph.node("Shape", pieces, end=2)
        self._by_sentence = graph.node("Concat", sentences, graph.constant([-1]), axis=0)
        states = [self._as_rows(self._embedded(pieces))]
        for number in range(self._config.num_hidden_layers):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        means = [graph.node("Mean", *(states[n] for n in group)) for group in layer_groups]
        joined = graph.node("Concat", *means, axis=-1)
        return graph.finish(vectors=graph.node("Reshape", joined, self._by_sentence))

    def _as_rows(self, value: str) -> str:
        return self._graph.reshape(value, -1, self._config.hidden_size)

    def _embedded(self, pieces: str) -> str:
        graph, config = self._graph, self._config
        first = graph.constant([0 if config.model_type == "bert" else config.pad_token_id + 1])
        stop = graph.node("Add", first, graph.node("Shape", pieces, start=1, end=2))
        positions = self._weight("embeddings.position_embeddings.weight")
        types = self._weight("embeddings.token_type_embeddings.weight")
        placed = graph.node("Add", pieces, graph.node("Slice", positions, first, stop))
        typed = graph.node("Gather", types, graph.constant(0))
        return self._normalised(placed, typed, "embeddings")

    def _layer(self, states: str, name: str) -> str:
        attended = self._linear(self._attention(states, name), f"{name}.attention.output.dense")
        states = self._normalised(attended, states, f"{name}.attention.output")
        widened = self._linear(states, f"{name}.intermediate.dense")
        activated = self._graph.node("Gelu", widened, domain=RUNTIME_DOMAIN)
        linear = self._linear(activated, f"{name}.output.dense", least=_LEAST_GELU)
        return self._normalised(linear, states, f"{name}.output")

    def _attention(self, states: str, name: str) -> str:
        graph, heads = self._graph, self._config.num_attention_heads

        def by_head(projection: str, order: list[int]) -> str:
            rows = self._linear(states, f"{name}.{projection}")
            value = graph.node("Reshape", rows, self._by_sentence)
            return graph.node("Transpose", graph.reshape(value, 0, 0, heads, -1), perm=order)

        queries, keys, values = map(
            by_head, _PROJECTIONS, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
        )
        scale = graph.constant((heads / self._config.hidden_size) ** 0.5, np.float32)
        shares = graph.node(
            "Softmax", graph.node("Mul", graph.node("MatMul", queries, keys), scale)
        )
        attended = graph.node("Transpose", graph.node("MatMul", shares, values), perm=[0, 2, 1, 3])
        return self._as_rows(attended)

    def _normalised(self, value: str, added: str, name: str) -> str:
        # onnxruntime would fuse an `Add` into an operator that takes seven times as long.
        total = self._graph.node("Sum", value, added)
        line = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self._config.layer_norm_eps
        return self._graph.node("LayerNormalization", total, *line, epsilon=epsilon)

    def _linear(self, value: str, layer: str, least: float | None = None) -> str:
        """`least` is a bound below the value, if it has one. The bias joins the outliers."""
        graph, outliers = self._graph, self._outliers[layer]
        if value not in self._parts:
            is_usual = ~np.isin(np.arange(len(self._arrays[f"{layer}.weight"])), outliers)
            usual = graph.node("Mul", value, graph.constant(is_usual, np.float32))
            large = graph.node("Gather", value, graph.constant(outliers), axis=-1)
            one = graph.constant([0, 0, 0, 1]), graph.constant(1, np.float32)
            self._parts[value] = self._integers.rows(usual, least), graph.node("Pad", large, *one)
        rounded, large = self._parts[value]
        weights, scales, floats, bias = (
            self._weight(f"{layer}.{part}") for part in ("weight", "scales", "floats", "bias")
        )
        floats = graph.node("Concat", floats, graph.reshape(bias, 1, -1), axis=0)
        return graph.node(
            "Gemm", large, floats, self._integers.rounded_product(rounded, weights, scales)
        )

    def _weight(self, name: str) -> str:
        values = self._arrays[name]
        if f"{name.rpartition('.')[0]}.weight" in self._borrowed:
            return self._graph.borrowed(name, values)
        return self._graph.constant(values, values.dtype)
