"""A tokenizer is stored as an ONNX graph, in archives too, so that raw text needs no torch."""

import base64
import copy
from collections.abc import Iterator
from dataclasses import asdict

from torch import Tensor

from hierparse.data.tokenizer_data import TokenizerVocabulary
from hierparse.export.graph import INT32, Graph, stored_weights
from hierparse.models.continued import with_first_rows
from hierparse.models.tokenizer import TokenizerModel, TokenizerNetwork
from hierparse.modules.onnx_lstm import restore_lstm
from hierparse.record import Settings
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import as_written
from hierparse.treebank.sentence import Sentence


def tokenizer_settings(model: TokenizerModel) -> Settings:
    """What a record keeps, and `TrainedTokenizer` runs."""
    graph = _graph_of(copy.deepcopy(model.network).cpu())
    return {"inventory": asdict(model.inventory), "graph": base64.b64encode(graph).decode()}


def continued_tokenizer(settings: Settings, sentences: list[Sentence]) -> TokenizerModel:
    """The tokenizer of a record, grown to fit these sentences."""
    inventory = Inventory.from_settings(settings["inventory"]).extended(as_written(sentences))
    vocab = TokenizerVocabulary.of(inventory)
    weights = stored_weights(base64.b64decode(settings["graph"]))
    of_lstms = [matrix for matrix in weights if matrix.dim() == 3]  # two for each layer
    model = TokenizerModel(vocab, hidden_dim=of_lstms[-1].size(-1), layers=len(of_lstms) // 2)
    _restore(model.network, iter(weights))
    return model


def _graph_of(network: TokenizerNetwork) -> bytes:
    """The graph takes `features` (characters, batch, features) and `lengths`, and gives scores."""
    graph = Graph(int8=True)
    features, lengths = graph.input("features", INT32, 3), graph.input("lengths", INT32, 1)
    embedded = []
    for number, table in enumerate(network.embeddings.parameters()):
        column = graph.node("Gather", features, graph.constant(number), axis=2)
        embedded.append(graph.node("Gather", graph.matrix(table), column))
    value = graph.node("Concat", *embedded, axis=2)
    for directions in zip(network.encoder.rightward, network.encoder.leftward, strict=True):
        outputs = graph.bilstm(directions, value, lengths)
        value = graph.reshape(graph.node("Transpose", outputs, perm=[0, 2, 1, 3]), 0, 0, -1)
    return graph.finish(scores=graph.linear(network.output, value))


def _restore(network: TokenizerNetwork, stored: Iterator[Tensor]) -> None:
    """The weights come in the order of `_graph_of`. The tables and the edits may have grown."""
    for table in network.embeddings.parameters():
        trained = next(stored)
        table.data = with_first_rows(table, trained, filler=trained[0])  # the unknown entry
    for directions in zip(network.encoder.rightward, network.encoder.leftward, strict=True):
        restore_lstm(directions, [next(stored) for _ in range(3)])
    for weights in network.output.parameters():
        trained = next(stored)
        # The mean edit never beats the best one, as a score of 0 could.
        weights.data = with_first_rows(weights, trained, filler=trained[2:].mean(0))
