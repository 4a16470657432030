"""The networks of the tagger and the parsers as graphs.

`encoder` takes (words, batch, dim). A parser also has `relations`, which scores the relations of
given arcs from the encoder's outputs of the same names.
"""

from typing import Any

import torch
from torch import Tensor

from hierparse import plugin
from hierparse.exports.refusal import NotExportable
from hierparse.exports.tracing import BATCH, WORDS, example_lengths, example_words, trace
from hierparse.modules.onnx_graph import FLOAT, INT32, INT64, Graph
from hierparse.modules.segment_scorer import Terms


def tagger_graphs(model: Any, int8: bool) -> dict[str, bytes]:
    _require_own(model.tagger.encoder)
    network, dim = _network_of(model), model.tagger.encoder.get_input_dim()
    return {"encoder": _encoder_graph(network, network, dim, int8)[0]}


def parser_graphs(model: Any, int8: bool) -> dict[str, bytes]:
    _require_own(model.encoder, model.tagger and model.tagger.encoder)
    network = _network_of(model)

    def encode(words: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        outputs = network(words, lengths)
        return {"arcs": outputs.arcs, "states": outputs.states, **outputs.columns}

    encoder, examples = _encoder_graph(network, encode, len(network.root), int8)
    states = {"states": examples["states"]}
    relations = _relation_graph(network, network.relation_scorer, states, int8)
    return {"encoder": encoder, "relations": relations}


def segment_parser_graphs(model: Any, int8: bool) -> dict[str, bytes]:
    """There are no `arcs`: the runtime finds each arc's score among those of its relations."""
    _require_own(model.encoder)
    dim = len(model.root) if model.encoder is None else model.encoder.get_input_dim()

    def encode(words: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        terms = model(words, lengths)
        return {"left": terms.left, "right": terms.right, "distance": terms.distance}

    def relations(left: Tensor, right: Tensor, distance: Tensor, heads: Tensor) -> Tensor:
        return model.relations(Terms(left, right, distance, None), heads)

    encoder, terms = _encoder_graph(model, encode, dim, int8)
    return {"encoder": encoder, "relations": _relation_graph(model, relations, terms, int8)}


def _encoder_graph(
    network: Any, encode: Any, dim: int, int8: bool
) -> tuple[bytes, dict[str, Tensor]]:
    """The graph, and an example of each of its outputs."""

    def run(words: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        return encode(words.transpose(0, 1), lengths.long())

    graph = Graph(int8)
    words, lengths = graph.input("words", FLOAT, 3), graph.input("lengths", INT32, 1)
    examples = {words: example_words(dim), lengths: example_lengths()}
    with torch.no_grad():
        outputs = run(*examples.values())
    traced = trace(graph, network, lambda *inputs: tuple(run(*inputs).values()), examples)
    return graph.finish(**dict(zip(outputs, traced, strict=True))), outputs


def _relation_graph(network: Any, score: Any, encoded: dict[str, Tensor], int8: bool) -> bytes:
    graph = Graph(int8)
    examples = {graph.input(name, FLOAT, value.dim()): value for name, value in encoded.items()}
    heads = graph.reshape(graph.input("heads", INT64, 3), 0, 0)
    examples[heads] = torch.zeros(BATCH, WORDS, dtype=torch.int64)
    (relations,) = trace(graph, network, score, examples)
    return graph.finish(relations=relations)


def _network_of(model: Any) -> Any:
    """A model may be given for its network."""
    return getattr(model, "network", model)


def _require_own(*encoders: Any) -> None:
    """Tracing another encoder could silently fix its sizes or its branches."""
    for encoder in encoders:
        if encoder is not None and type(encoder) is not plugin.BiLstmEncoder:
            raise NotExportable("the encoder", encoder)
