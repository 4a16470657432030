"""A model's embedder as graphs: one from distinct words to vectors, and one for their context."""

from typing import Any, NamedTuple

import torch
from allennlp.data import TokenIndexer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from torch import Tensor, nn

from hierparse import token_embedders
from hierparse.annotation.featuriser import AnyInput, TableInput, TransformerInput
from hierparse.data.fields import featurised_column
from hierparse.data.indexers import AffixIndexer, CharacterIndexer
from hierparse.errors import NotExportable
from hierparse.export.elmo_graph import elmo_in_context, elmo_tokens
from hierparse.export.graph import FLOAT, INT32, INT64, Graph
from hierparse.export.tracing import BATCH, WORDS, example_lengths, example_words, trace
from hierparse.export.transformer_graph import transformer_graph


class _Vectors(NamedTuple):
    graph: Graph
    value: str
    dim: int


class EmbedderGraph:
    """`graph` gives (distinct words, dim), and holds all that depends on one word alone.

    `context` takes those vectors as (words, batch, dim), for ELMo and the hierarchical LSTM.
    It also takes the output of a transformer, which has a graph of its own.
    """

    def __init__(self, vocab: Vocabulary) -> None:
        self.graph, self.context = Graph(), Graph()
        self.inputs: list[AnyInput] = []
        self._encoders: dict[str, bytes] = {}
        self._vocab = vocab
        self._words = self.context.input("words", FLOAT, 3)
        self._lengths = self.context.input("lengths", INT32, 1)
        self._handed_over: list[_Vectors] = []

    def graphs(self, embedder: Any, indexers: dict[str, TokenIndexer]) -> dict[str, bytes]:
        vectors = self._concatenated(self._parts(embedder, indexers, ""))
        if vectors.graph is self.graph:
            return {"embedder": self.graph.finish(vectors=vectors.value)}
        graphs = {"context": self.context.finish(vectors=vectors.value), **self._encoders}
        if self._handed_over:
            by_word = self._concatenated(self._handed_over).value
            graphs = {"embedder": self.graph.finish(vectors=by_word), **graphs}
        return graphs

    def _parts(self, embedder: Any, indexers: dict[str, TokenIndexer], path: str) -> list[_Vectors]:
        """The vectors of all parts, which end up in the same one of the two graphs."""
        if type(embedder) is not BasicTextFieldEmbedder:
            raise NotExportable("the text_field_embedder", embedder)
        named = sorted(embedder._token_embedders.items())
        parts = [self._part(part, indexers[name], f"{path}{name}") for name, part in named]
        needs_context = any(part.graph is self.context for part in parts)
        return list(map(self._in_context, parts)) if needs_context else parts

    def _part(self, embedder: Any, indexer: Any, name: str) -> _Vectors:
        graph = self.graph
        # By exact type, since a subclass may compute something else.
        match type(embedder):
            case token_embedders.ConcatenationEmbedder:
                return self._concatenated(self._parts(embedder.parts, indexer.parts, f"{name}."))
            case token_embedders.SumEmbedder:
                parts = self._parts(embedder.parts, indexer.parts, f"{name}.")
                graph = parts[0].graph
                values = (part.value for part in parts)
                value = graph.node("Sum", *map(graph.linear, embedder.projections, values))
            case token_embedders.TrainedEmbedder:
                value = self._trained(embedder, indexer, name)
            case token_embedders.AffixEmbedder:
                value = self._affixes(embedder, indexer, name)
            case token_embedders.PretrainedVectorEmbedder:
                value = self._pretrained(embedder, name)
            case (
                token_embedders.CharacterBiLstmEmbedder | token_embedders.CharacterAttentionEmbedder
            ):
                value = self._characters(embedder, indexer, name)
            case token_embedders.HierarchicalLstmEmbedder:
                graph, value = self.context, self._hierarchical(embedder, indexer, name)
            case token_embedders.ElmoEmbedder:
                graph, value = self.context, self._elmo(embedder, name)
            case token_embedders.TransformerEmbedder:
                graph, value = self.context, self._transformer(embedder, indexer, name)
            case _:
                raise NotExportable(f"the embedder {name!r}", embedder)
        return _Vectors(graph, value, embedder.get_output_dim())

    def _trained(self, embedder: Any, indexer: Any, name: str) -> str:
        column = featurised_column(indexer)
        if column is None or not isinstance(indexer, SingleIdTokenIndexer):
            raise NotExportable(f"the indexer {name!r}", indexer)
        entries = self._entries(indexer)
        given = TableInput(name, "ids", column, entries, embedder.unknown, indexer.lowercase_tokens)
        return self._look_up(embedder.embedding.weight, given)

    def _affixes(self, embedder: Any, indexer: Any, name: str) -> str:
        if type(indexer) is not AffixIndexer:
            raise NotExportable(f"the indexer {name!r}", indexer)
        given = TableInput(name, "affixes", "form", self._entries(indexer), unknown=0)
        vectors = self._look_up(embedder.embedding.weight, given, rank=2)
        return self.graph.node("ReduceSum", vectors, self.graph.constant([1]), keepdims=0)

    def _pretrained(self, embedder: Any, name: str) -> str:
        given = TableInput(name, "vectors", "form", ["", *embedder.rows], unknown=0)
        table = embedder.table[[0, *embedder.rows.values()]]
        return self.graph.linear(embedder.projection, self._look_up(table, given))

    def _characters(self, embedder: Any, indexer: Any, name: str) -> str:
        if type(indexer) is not CharacterIndexer:
            raise NotExportable(f"the indexer {name!r}", indexer)
        entries, unknown = self._entries(indexer), embedder.characters.unknown
        self.inputs.append(
            TableInput(name, "characters", "form", entries, unknown, False, indexer.max_characters)
        )
        examples = {
            self.graph.input(name, INT64, 2): torch.ones(WORDS, BATCH, dtype=torch.int64),
            self.graph.input(f"{name}.lengths", INT32, 1): example_lengths(),
        }

        def encode(ids: Tensor, lengths: Tensor) -> Tensor:
            return embedder.encode(ids.t(), lengths.long())

        return trace(self.graph, embedder, encode, examples)[0]

    def _hierarchical(self, embedder: Any, indexer: Any, name: str) -> str:
        parts = self._parts(embedder.parts, indexer.parts, f"{name}.")
        joined = self._in_context(self._concatenated(parts))

        def encode(words: Tensor, lengths: Tensor) -> Tensor:
            return embedder.encode(words.transpose(0, 1), lengths.long()).transpose(0, 1)

        examples = {joined.value: example_words(joined.dim), self._lengths: example_lengths()}
        return trace(self.context, embedder, encode, examples)[0]

    def _elmo(self, embedder: Any, name: str) -> str:
        given, value = elmo_tokens(self.graph, embedder.bilm, name)
        self.inputs.append(given)
        tokens = _Vectors(self.graph, value, embedder.bilm.architecture.projection_dim)
        in_context = self._in_context(tokens).value
        return elmo_in_context(self.context, embedder, in_context, self._lengths)

    def _transformer(self, embedder: Any, indexer: Any, name: str) -> str:
        graph_name = f"transformer{len(self._encoders) + 1}"
        settings, self._encoders[graph_name] = transformer_graph(embedder, indexer)
        self.inputs.append(TransformerInput(name, graph_name, settings))

        def project(layers: Tensor) -> Tensor:
            vectors = embedder.project(layers.flatten(0, 1))
            return vectors.view(layers.size(0), layers.size(1), -1)

        examples = {self.context.input(name, FLOAT, 3): example_words(settings["dim"])}
        # The encoder is left out, since tracing would copy all of its weights.
        own = nn.ModuleList([embedder.standardiser, embedder.projection])
        own.layer_weights = embedder.layer_weights
        return trace(self.context, own, project, examples)[0]

    def _concatenated(self, parts: list[_Vectors]) -> _Vectors:
        graphs, values, dims = zip(*parts, strict=True)
        return _Vectors(graphs[0], graphs[0].node("Concat", *values, axis=-1), sum(dims))

    def _in_context(self, vectors: _Vectors) -> _Vectors:
        if vectors.graph is self.context:
            return vectors
        start = sum(earlier.dim for earlier in self._handed_over)
        self._handed_over.append(vectors)
        value = self.context.columns(self._words, start, start + vectors.dim)
        return _Vectors(self.context, value, vectors.dim)

    def _look_up(self, table: Tensor, given: TableInput, rank: int = 1) -> str:
        self.inputs.append(given)
        ids = self.graph.input(given.name, INT64, rank)
        return self.graph.node("Gather", self.graph.matrix(table), ids)

    def _entries(self, indexer: Any) -> list[str]:
        entries = self._vocab.get_index_to_token_vocabulary(indexer.namespace)
        return [entries[index] for index in range(len(entries))]
