"""Rewrites a graph to compute in 8 bits, so that no sentence's scale depends on its batch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, helper

from hierparse.annotation.featuriser import AnyInput, TransformerInput
from hierparse.encoder.runtime import Encoder
from hierparse.export.graph import FLOAT, Graph
from hierparse.export.integer_layers import IntegerLayers
from hierparse.export.tracing import Copier, attributes_of
from hierparse.files.onnx_sessions import open_session
from hierparse.tokenization.trained.features import feature_sizes
from hierparse.tokenization.trained.inventory import Inventory

# A smaller product is faster in floats than with its inputs rounded first.
_LEAST_INPUTS, _LEAST_OUTPUTS = 128, 64

Sample = dict[str, np.ndarray]

_WORDS, _BATCH = 20, 100


def quantised(graph: bytes, sample: Mapping[str, np.ndarray]) -> bytes:
    """`sample` is an input, which shows the range that each LSTM must cover."""
    source, target = ModelProto.FromString(graph).graph, Graph(int8=True)
    inputs = {given.name: given.type.tensor_type for given in source.input}
    for name, tensor in inputs.items():
        target.input(name, tensor.elem_type, len(tensor.shape.dim))
    quantiser = _Quantiser(target, _lstm_limits(graph, sample))
    outputs = quantiser.copy(source, ((name, name) for name in inputs))
    return target.finish(**dict(zip((o.name for o in source.output), outputs, strict=True)))


def has_lstms_in_floats(graph: bytes) -> bool:
    return any(node.op_type == "LSTM" for node in ModelProto.FromString(graph).graph.node)


def _lstm_limits(graph: bytes, sample: Mapping[str, np.ndarray]) -> dict[str, float]:
    """The largest magnitude in each value that an LSTM reads."""
    model = ModelProto.FromString(graph)
    names = sorted({node.input[0] for node in model.graph.node if node.op_type == "LSTM"})
    if not names:
        return {}
    model.graph.output.extend(helper.make_tensor_value_info(name, FLOAT, None) for name in names)
    values = open_session(model.SerializeToString()).run(names, sample)
    return {name: float(np.abs(value).max()) for name, value in zip(names, values, strict=True)}


class _Quantiser(Copier):
    def __init__(self, graph: Graph, limits: Mapping[str, float]) -> None:
        super().__init__(graph)
        self._limits = limits
        self._layers = IntegerLayers(graph)

    def write(self, node: NodeProto, given: list[Any]) -> list[str]:
        attributes = attributes_of(node)
        match node.op_type, given:
            case "LSTM", [inputs, input_weight, state_weight, bias, lengths, *_]:
                weights, limit = (input_weight, state_weight, bias), self._limits[node.input[0]]
                return self._layers.lstm(inputs, *weights, lengths, limit)
            case "MatMul", [inputs, weight] if _is_large(weight):
                return [self._layers.product(inputs, weight)]
            case "Gemm", [inputs, weight, bias] if attributes.get("transB") and _is_large(weight.T):
                product = self._layers.product(inputs, weight.T)
                return [self.graph.node("Add", product, self.name_of(bias))]
            case "Conv", [inputs, weight, bias]:  # only ELMo has one
                return [self._layers.convolution(inputs, weight, bias)]
            case "Scan", _:
                return self._scan(attributes["body"], given)
        return super().write(node, given)

    def _scan(self, body: GraphProto, given: list[Any]) -> list[str]:
        def step(graph: Graph, *inputs: str) -> list[str]:
            pairs = zip((old.name for old in body.input), inputs, strict=True)
            return _Quantiser(graph, {}).copy(body, pairs)

        return self.graph.scan(step, *given)


def _is_large(weight: Any) -> bool:
    is_matrix = isinstance(weight, np.ndarray) and weight.ndim == 2
    return is_matrix and len(weight) >= _LEAST_INPUTS and weight.shape[1] >= _LEAST_OUTPUTS


def graph_samples(
    graphs: Mapping[str, bytes], inputs: Sequence[AnyInput], rows: Mapping[str, list[int]]
) -> dict[str, Sample]:
    """Sentences drawn from the vocabulary, as each graph up to the encoder gets them.

    They are made up, since a model keeps no sentence of its treebank.
    """
    random, columns = np.random.default_rng(0), {}
    for given in sorted(inputs, key=lambda given: len(given.entries)):  # words outdo characters
        entries = list(filter(None, given.entries))
        columns[given.column] = [
            entries[k] for k in random.integers(len(entries), size=_WORDS * _BATCH)
        ]
    sample: Sample = {}
    for given in inputs:
        sample |= given.arrays(columns[given.column])
    samples, vectors = {"embedder": sample}, np.zeros((_WORDS * _BATCH, 0), np.float32)
    if "embedder" in graphs:
        (vectors,) = open_session(graphs["embedder"]).run(None, sample)
    sample = {"words": vectors.reshape(_WORDS, _BATCH, vectors.shape[1]), "lengths": _lengths()}
    if "context" in graphs:
        for given in inputs:
            if isinstance(given, TransformerInput):
                sample[given.name] = _encoded(given, graphs[given.graph], columns["form"])
        samples["context"] = sample
        (vectors,) = open_session(graphs["context"]).run(None, sample)
        sample = {"words": vectors, "lengths": _lengths()}
    places = {f"rows.{c}": np.array(rows[c], np.int64) for c in rows if c != "deprel"}
    return samples | {"encoder": sample | places}


def _encoded(given: TransformerInput, graph: bytes, forms: list[str]) -> np.ndarray:
    encoder = Encoder(given.settings, graph)
    found = dict(encoder.encode(encoder.split([forms[k::_BATCH] for k in range(_BATCH)])))
    return np.stack([found[k] for k in range(_BATCH)], axis=1)


def tokenizer_sample(inventory: Inventory) -> Sample:
    sizes = list(feature_sizes(inventory).values())
    features = np.random.default_rng(0).integers(sizes, size=(_WORDS, _BATCH, len(sizes)))
    return {"features": features.astype(np.int32), "lengths": _lengths()}


def _lengths() -> np.ndarray:
    return np.full(_BATCH, _WORDS, np.int32)
