"""From a trained model to the record and the graphs of an export.

`encoder` takes (words, batch, dim). A parser also has `relations`, which scores the relations of
given arcs from the encoder's outputs of the same names. In a model of several languages, both also
take the rows of a language's scores, such as `rows.upos`.
"""

import base64
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

import torch
from torch import Tensor

from hierparse.annotation.featuriser import TransformerInput, input_from_settings
from hierparse.data.fine_tuning import ContinuedReader
from hierparse.data.multilingual_reader import MultilingualReader
from hierparse.data.treebank_reader import TreebankReader
from hierparse.errors import NotExportable
from hierparse.export.embedder_graph import EmbedderGraph
from hierparse.export.graph import FLOAT, INT32, INT64, Graph
from hierparse.export.quantisation import (
    graph_samples,
    has_lstms_in_floats,
    quantised,
    tokenizer_sample,
)
from hierparse.export.tracing import BATCH, WORDS, example_lengths, example_words, trace
from hierparse.models.biaffine_parser import BiaffineParser
from hierparse.models.segment_parser import SegmentParser
from hierparse.models.sentence_model import Rows, SentenceModel
from hierparse.models.student import Student
from hierparse.models.tagger import Tagger
from hierparse.modules.bilstm_encoder import BiLstmEncoder
from hierparse.modules.segment_scorer import Terms
from hierparse.predictors.sentence_predictor import SentencePredictor
from hierparse.record import Record, Settings
from hierparse.tokenization.trained.inventory import Inventory


def convert(predictor: SentencePredictor) -> tuple[Record, dict[str, bytes]]:
    model, reader = predictor.model, predictor.reader
    if type(model) not in _GRAPHS:
        raise NotExportable("the model", model)
    if type(reader) not in (TreebankReader, ContinuedReader, MultilingualReader):
        raise NotExportable("the dataset_reader", reader)
    embedder = EmbedderGraph(model.vocab)
    graphs = embedder.graphs(model.text_field_embedder, reader.token_indexers)
    graphs |= _GRAPHS[type(model)](model)
    # The inputs hold all that an export needs of its embedders and its reader.
    inputs = list(map(asdict, embedder.inputs))
    return replace(predictor.record, inputs=inputs, embedders={}, recipe={}), graphs


def in_8_bits(record: Record, graphs: Mapping[str, bytes]) -> tuple[Record, dict[str, bytes]]:
    inputs = list(map(input_from_settings, record.inputs))
    samples = graph_samples(graphs, inputs, record.rows or {})
    as_it_is = {given.graph for given in inputs if isinstance(given, TransformerInput)}
    # Beside a transformer a tokenizer takes no time, and as it is, it can be fine-tuned.
    for language in [] if as_it_is else ["", *record.languages]:
        if tokenizer := record.of_language(language).tokenizer:
            record = record.with_language(language, tokenizer=_tokenizer_in_8_bits(tokenizer))
    return replace(record, int8=True), {
        name: graph if name in as_it_is else quantised(graph, samples.get(name, {}))
        for name, graph in graphs.items()
    }


def _tokenizer_in_8_bits(settings: Settings) -> Settings:
    graph = base64.b64decode(settings["graph"])
    if not has_lstms_in_floats(graph):  # a student may have the tokenizer of an 8-bit teacher
        return settings
    graph = quantised(graph, tokenizer_sample(Inventory(**settings["inventory"])))
    return {**settings, "graph": base64.b64encode(graph).decode()}


def _tagger_graphs(model: Tagger) -> dict[str, bytes]:
    _require_own(model.tagger.encoder)
    encoder, _ = _encoder_graph(model, model.score_words)
    return {"encoder": encoder}


def _parser_graphs(model: BiaffineParser) -> dict[str, bytes]:
    _require_own(model.encoder, model.tagger and model.tagger.encoder)

    def encode(words: Tensor, lengths: Tensor, rows: Rows) -> dict[str, Tensor]:
        outputs = model.score_words(words, lengths, rows)
        return {"arcs": outputs.arcs, "states": outputs.states, **outputs.columns}

    encoder, examples = _encoder_graph(model, encode)
    relations = _relation_graph(model, model.relation_scorer, {"states": examples["states"]})
    return {"encoder": encoder, "relations": relations}


def _segment_parser_graphs(model: SegmentParser) -> dict[str, bytes]:
    """There are no `arcs`: the runtime finds each arc's score among those of its relations."""
    _require_own(model.encoder)

    def encode(words: Tensor, lengths: Tensor, _: Rows) -> dict[str, Tensor]:
        terms = model.score_words(words, lengths)
        return {"left": terms.left, "right": terms.right, "distance": terms.distance}

    def relations(left: Tensor, right: Tensor, distance: Tensor, heads: Tensor) -> Tensor:
        return model.scorer.score_arcs(Terms(left, right, distance, None), heads)

    encoder, terms = _encoder_graph(model, encode)
    return {"encoder": encoder, "relations": _relation_graph(model, relations, terms)}


def _encoder_graph(model: SentenceModel, encode: Any) -> tuple[bytes, dict[str, Tensor]]:
    """The graph, and an example of each of its outputs."""

    rows = {c: places for c, places in _example_rows(model).items() if c != "deprel"}

    def run(words: Tensor, lengths: Tensor, *places: Tensor) -> dict[str, Tensor]:
        return encode(words.transpose(0, 1), lengths.long(), dict(zip(rows, places, strict=True)))

    graph = Graph()
    words, lengths = graph.input("words", FLOAT, 3), graph.input("lengths", INT32, 1)
    dim = model.text_field_embedder.get_output_dim()
    examples = {words: example_words(dim), lengths: example_lengths()}
    examples |= {graph.input(f"rows.{c}", INT64, 1): places for c, places in rows.items()}
    with torch.no_grad():
        outputs = run(*examples.values())
    traced = trace(graph, model, lambda *inputs: tuple(run(*inputs).values()), examples)
    return graph.finish(**dict(zip(outputs, traced, strict=True))), outputs


def _relation_graph(model: SentenceModel, score: Any, encoded: dict[str, Tensor]) -> bytes:
    graph = Graph()
    examples = {graph.input(name, FLOAT, value.dim()): value for name, value in encoded.items()}
    heads = graph.reshape(graph.input("heads", INT64, 3), 0, 0)
    examples[heads] = torch.zeros(BATCH, WORDS, dtype=torch.int64)
    if rows := _example_rows(model):
        examples[graph.input("rows.deprel", INT64, 1)] = rows["deprel"]
    (relations,) = trace(graph, model, score, examples)
    return graph.finish(relations=relations)


def _example_rows(model: SentenceModel) -> Rows:
    return {column: torch.zeros(2, dtype=torch.int64) for column in model.annotator.rows or ()}


def _require_own(*encoders: Any) -> None:
    """Tracing another encoder could silently fix its sizes or its branches."""
    for encoder in encoders:
        if encoder is not None and type(encoder) is not BiLstmEncoder:
            raise NotExportable("the encoder", encoder)


_GRAPHS: dict[type, Callable[[Any], dict[str, bytes]]] = {
    Tagger: _tagger_graphs,
    BiaffineParser: _parser_graphs,
    Student: _parser_graphs,
    SegmentParser: _segment_parser_graphs,
}
