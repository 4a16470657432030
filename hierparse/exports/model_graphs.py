"""The tagger's and the biaffine parser's networks as graphs. LSTMs see (words, batch, dim)."""

from typing import Any

import numpy as np

from hierparse import plugin
from hierparse.exports.refusal import NotExportable
from hierparse.modules.distances import BIN_OF_OFFSET, FAR, ROOT_BIN
from hierparse.modules.onnx_graph import FLOAT, INT32, INT64, Graph


def tagger_graphs(model: Any, int8: bool) -> dict[str, bytes]:
    graph = Graph(int8)
    words, lengths = graph.input("words", FLOAT, 3), graph.input("lengths", INT32, 1)
    states = _encode(graph, model.tagger.encoder, words, lengths)
    return {"encoder": graph.finish(**_tags(graph, model.tagger, _batch_first(graph, states)))}


def parser_graphs(model: Any, int8: bool) -> dict[str, bytes]:
    """Two graphs, because relations are scored only for the arcs that the decoder chooses."""
    return {"encoder": _arc_graph(model, int8), "relations": _relation_graph(model, int8)}


def _arc_graph(model: Any, int8: bool) -> bytes:
    graph = Graph(int8)
    node = graph.node
    words, lengths = graph.input("words", FLOAT, 3), graph.input("lengths", INT32, 1)
    root = node("Expand", graph.floats(model.root[None, None]), node("Shape", words, start=1))
    states = node("Concat", root, words, axis=0)
    lengths = node("Add", lengths, graph.constant(1, np.int32))
    tags = {}
    if model.tagger is not None:
        states = _encode(graph, model.tagger.encoder, states, lengths)
        tags = _tags(graph, model.tagger, _without_root(graph, _batch_first(graph, states)))
    states = _batch_first(graph, _encode(graph, model.encoder, states, lengths))
    return graph.finish(arcs=_arcs(graph, model.arc_scorer, states), states=states, **tags)


def _arcs(graph: Graph, scorer: Any, states: str) -> str:
    node = graph.node
    dependents = graph.layer(scorer.as_dependent, states)
    heads = graph.layer(scorer.as_head, states)
    arcs = node("MatMul", graph.layer(scorer.biaffine, dependents), _transposed(graph, heads))
    if scorer.distances is None:
        return arcs
    bins = node("Expand", _distance_bins(graph, states), node("Shape", arcs))
    by_dependent = graph.layer(scorer.distances.of_dependent, dependents)
    by_head = _transposed(graph, graph.layer(scorer.distances.of_head, heads))
    picked = [
        node("GatherElements", by_dependent, bins, axis=2),
        node("GatherElements", by_head, bins, axis=1),
    ]
    return node("Sum", arcs, *picked)


def _distance_bins(graph: Graph, states: str) -> str:
    node, constant = graph.node, graph.constant
    size = node("Gather", node("Shape", states), constant(1))
    heads = node("Range", constant(0), size, constant(1))
    offsets = node("Sub", heads, graph.reshape(heads, -1, 1))
    places = node("Add", node("Clip", offsets, constant(-FAR), constant(FAR)), constant(FAR))
    bins = node("Gather", constant(BIN_OF_OFFSET), places)
    return node("Where", node("Equal", heads, constant(0)), constant(ROOT_BIN), bins)


def _relation_graph(model: Any, int8: bool) -> bytes:
    graph, scorer = Graph(int8), model.relation_scorer
    node = graph.node
    states, heads = graph.input("states", FLOAT, 3), graph.input("heads", INT64, 3)
    head = node("GatherND", graph.layer(scorer.as_head, states), heads, batch_dims=1)
    head = node("Pad", head, graph.constant([0, 0, 0, 0, 0, 1]), graph.constant(1, np.float32))
    dependent = graph.layer(scorer.as_dependent, _without_root(graph, states))
    forms = graph.reshape(
        graph.layer(scorer.biaffine, dependent), 0, 0, -1, scorer.biaffine.in_features + 1
    )
    forms = node("Transpose", forms, perm=[0, 1, 3, 2])
    scores = node("MatMul", graph.reshape(head, 0, 0, 1, -1), forms)
    return graph.finish(relations=graph.reshape(scores, 0, 0, -1))


def _encode(graph: Graph, encoder: Any, states: str, lengths: str) -> str:
    if type(encoder) is not plugin.BiLstmEncoder:
        raise NotExportable("the encoder", encoder)
    stack = encoder.lstm
    for *directions, adds in zip(stack.rightward, stack.leftward, stack.adds_input, strict=True):
        outputs, _, _ = graph.lstm(directions, states, lengths)
        outputs = graph.reshape(graph.node("Transpose", outputs, perm=[0, 2, 1, 3]), 0, 0, -1)
        states = graph.node("Add", states, outputs) if adds else outputs
    return states


def _tags(graph: Graph, layer: Any, states: str) -> dict[str, str]:
    return {column: graph.layer(module, states) for column, module in layer.classifiers.items()}


def _transposed(graph: Graph, matrices: str) -> str:
    return graph.node("Transpose", matrices, perm=[0, 2, 1])


def _batch_first(graph: Graph, states: str) -> str:
    return graph.node("Transpose", states, perm=[1, 0, 2])


def _without_root(graph: Graph, states: str) -> str:
    start, end, axis = (graph.constant([value]) for value in (1, np.iinfo(np.int64).max, 1))
    return graph.node("Slice", states, start, end, axis)
