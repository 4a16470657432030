"""From a trained model to an export."""

import base64
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from hierparse import plugin
from hierparse.exports.embedder_graph import EmbedderGraph
from hierparse.exports.file import Export
from hierparse.exports.inputs import input_from_settings
from hierparse.exports.model_graphs import parser_graphs, segment_parser_graphs, tagger_graphs
from hierparse.exports.quantisation import quantised
from hierparse.exports.refusal import NotExportable
from hierparse.exports.samples import graph_samples, tokenizer_sample
from hierparse.record import Settings
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.runtime import tokenizer_settings

_GRAPHS: dict[type, Callable[[Any, bool], dict[str, bytes]]] = {
    plugin.Tagger: tagger_graphs,
    plugin.BiaffineParser: parser_graphs,
    plugin.SegmentParser: segment_parser_graphs,
}


def convert(predictor: plugin.SentencePredictor, int8: bool) -> Export:
    model, reader = predictor.model, predictor.reader
    if type(model) not in _GRAPHS:
        raise NotExportable("the model", model)
    if type(reader) not in (plugin.TreebankReader, plugin.ContinuedReader):
        raise NotExportable("the dataset_reader", reader)
    embedder = EmbedderGraph(model.vocab, int8=False)
    graphs = embedder.graphs(model.text_field_embedder, reader.token_indexers)
    graphs |= _GRAPHS[type(model)](model.network, False)
    # The inputs hold all that an export needs of its embedders and its reader.
    inputs = list(map(asdict, embedder.inputs))
    record = replace(predictor.record, inputs=inputs, embedders={}, recipe={})
    export = Export(record.to_settings(), graphs)
    return in_8_bits(export) if int8 else export


def in_8_bits(export: Export) -> Export:
    """Of an export that computes in floats."""
    record = export.record
    samples = graph_samples(export.graphs, list(map(input_from_settings, record.inputs)))
    graphs = {name: quantised(g, samples.get(name, {})) for name, g in export.graphs.items()}
    tokenizer = record.tokenizer and _tokenizer_in_8_bits(record.tokenizer)
    return Export(replace(record, tokenizer=tokenizer, int8=True).to_settings(), graphs)


def _tokenizer_in_8_bits(settings: Settings) -> Settings:
    inventory, graph = Inventory(**settings["inventory"]), base64.b64decode(settings["graph"])
    return tokenizer_settings(inventory, quantised(graph, tokenizer_sample(inventory)))
