"""From a trained model to an export."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from hierparse import plugin
from hierparse.exports.embedder_graph import EmbedderGraph
from hierparse.exports.file import Export
from hierparse.exports.model_graphs import parser_graphs, tagger_graphs
from hierparse.exports.refusal import NotExportable

_GRAPHS: dict[type, Callable[[Any, bool], dict[str, bytes]]] = {
    plugin.Tagger: tagger_graphs,
    plugin.BiaffineParser: parser_graphs,
}


def convert(predictor: plugin.SentencePredictor, int8: bool) -> Export:
    model, reader = predictor.model, predictor.reader
    if type(model) not in _GRAPHS:
        raise NotExportable("the model", model)
    if type(reader) not in (plugin.TreebankReader, plugin.ContinuedReader):
        raise NotExportable("the dataset_reader", reader)
    embedder = EmbedderGraph(model.vocab, int8)
    vectors = embedder.joined(model.text_field_embedder, reader.token_indexers)
    graphs = {"embedder": embedder.graph.finish(vectors=vectors)}
    # The inputs hold all that an export needs of its embedders and its reader.
    inputs = list(map(asdict, embedder.inputs))
    record = replace(predictor.record, inputs=inputs, embedders={}, recipe={})
    return Export(record.to_settings(), graphs | _GRAPHS[type(model)](model.network, int8))
