"""A model's embedder as a graph from distinct words to their vectors."""

from typing import Any

from allennlp.data import TokenIndexer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from torch import Tensor

from hierparse import plugin
from hierparse.data.batch_indexing import featurised_column
from hierparse.exports.inputs import Input, lengths_name
from hierparse.exports.refusal import NotExportable
from hierparse.modules.onnx_graph import FLOAT, INT32, INT64, Graph


class EmbedderGraph:
    """Each method mirrors one embedder's `forward`, and returns (words, dim)."""

    def __init__(self, vocab: Vocabulary, int8: bool) -> None:
        self.graph = Graph(int8)
        self.inputs: list[Input] = []
        self._vocab = vocab

    def joined(self, embedder: Any, indexers: dict[str, TokenIndexer], path: str = "") -> str:
        return self.graph.node("Concat", *self._parts(embedder, indexers, path), axis=-1)

    def _parts(self, embedder: Any, indexers: dict[str, TokenIndexer], path: str) -> list[str]:
        if type(embedder) is not BasicTextFieldEmbedder:
            raise NotExportable("the text_field_embedder", embedder)
        parts = sorted(embedder._token_embedders.items())
        return [self._part(part, indexers[name], f"{path}{name}") for name, part in parts]

    def _part(self, embedder: Any, indexer: Any, name: str) -> str:
        # By exact type, since a subclass may compute something else.
        match type(embedder):
            case plugin.ConcatenationEmbedder:
                return self.joined(embedder.parts, indexer.parts, f"{name}.")
            case plugin.SumEmbedder:
                return self.graph.node(
                    "Sum", *self._parts(embedder.parts, indexer.parts, f"{name}.")
                )
            case plugin.TrainedEmbedder:
                return self._trained(embedder, indexer, name)
            case plugin.PretrainedVectorEmbedder:
                return self._pretrained(embedder, name)
            case plugin.CharacterBiLstmEmbedder:
                return self._character_bilstm(embedder, indexer, name)
            case plugin.CharacterAttentionEmbedder:
                return self._character_attention(embedder, indexer, name)
        raise NotExportable(f"the embedder {name!r}", embedder)

    def _trained(self, embedder: Any, indexer: Any, name: str) -> str:
        column = featurised_column(indexer)
        if column is None or not isinstance(indexer, SingleIdTokenIndexer):
            raise NotExportable(f"the indexer {name!r}", indexer)
        entries = self._entries(indexer)
        given = Input(name, "ids", column, entries, embedder.unknown, indexer.lowercase_tokens)
        return self._look_up(embedder.embedding.weight, given, rank=1)

    def _pretrained(self, embedder: Any, name: str) -> str:
        given = Input(name, "vectors", "form", ["", *embedder.rows], unknown=0)
        table = embedder.table[[0, *embedder.rows.values()]]
        return self.graph.layer(embedder.projection, self._look_up(table, given, rank=1))

    def _character_bilstm(self, embedder: Any, indexer: Any, name: str) -> str:
        graph, directions = self.graph, [embedder.rightward, embedder.leftward]
        _, last, _ = graph.lstm(directions, *self._characters(embedder, indexer, name))
        joined = graph.reshape(graph.node("Transpose", last, perm=[1, 0, 2]), 0, -1)
        return graph.layer(embedder.projection, joined)

    def _character_attention(self, embedder: Any, indexer: Any, name: str) -> str:
        graph, node = self.graph, self.graph.node
        states, _, cell = graph.lstm([embedder.lstm], *self._characters(embedder, indexer, name))
        states = node("Squeeze", states, graph.constant([1]))  # (characters, words, dim)
        # The logarithm of 0 keeps the attention off the padding.
        is_character = node("Cast", node("Sign", name), to=FLOAT)
        mask = node("Log", graph.reshape(is_character, 0, 0, 1))
        weights = node(
            "Softmax", node("Add", graph.layer(embedder.attention, states), mask), axis=0
        )
        attended = node("ReduceSum", node("Mul", weights, states), graph.constant([0]))
        joined = node("Squeeze", node("Concat", attended, cell, axis=-1), graph.constant([0]))
        return graph.layer(embedder.projection, joined)

    def _characters(self, embedder: Any, indexer: Any, name: str) -> tuple[str, str]:
        """(characters, words, dim), and each word's length."""
        if type(indexer) is not plugin.CharacterIndexer:
            raise NotExportable(f"the indexer {name!r}", indexer)
        table, entries = embedder.characters, self._entries(indexer)
        given = Input(
            name, "characters", "form", entries, table.unknown, False, indexer.max_characters
        )
        characters = self._look_up(table.embedding.weight, given, rank=2)
        return characters, self.graph.input(lengths_name(name), INT32, 1)

    def _look_up(self, table: Tensor, given: Input, rank: int) -> str:
        self.inputs.append(given)
        ids = self.graph.input(given.name, INT64, rank)
        return self.graph.node("Gather", self.graph.matrix(table), ids)

    def _entries(self, indexer: Any) -> list[str]:
        entries = self._vocab.get_index_to_token_vocabulary(indexer.namespace)
        return [entries[index] for index in range(len(entries))]
