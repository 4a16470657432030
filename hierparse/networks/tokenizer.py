"""A BiLSTM over characters that marks the ends of tokens and sentences, and edits into words."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hierparse.modules.dropout import SharedDropout
from hierparse.modules.growing import with_first_rows
from hierparse.modules.lstm import BiLstm
from hierparse.modules.onnx_graph import INT32, Graph, stored_weights
from hierparse.modules.onnx_lstm import restore_lstm
from hierparse.tokenization.trained.examples import EDIT, NO_TARGET, SENTENCE_END, TAG, TOKEN_END

# The width of a feature's embedding, and how often training hides the feature.
_EMBEDDINGS = {
    "character": (32, 0.03),
    "shape": (8, 0.0),
    "bigram": (16, 0.3),
    "run": (16, 0.3),
}
_LEXICON_EMBEDDING = (8, 0.05)
_TAG_WEIGHT = 0.2


class TokenizerNetwork(nn.Module):
    hiding_rates: Tensor

    def __init__(
        self,
        feature_sizes: Mapping[str, int],
        edits: int,
        tags: int,
        hidden_dim: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__()
        dims, rates = zip(
            *(_EMBEDDINGS.get(name, _LEXICON_EMBEDDING) for name in feature_sizes), strict=True
        )
        self.embeddings = nn.ModuleList(map(nn.Embedding, feature_sizes.values(), dims))
        for table in self.embeddings.parameters():
            nn.init.normal_(table, std=0.3)
        self.register_buffer("hiding_rates", torch.tensor(rates), persistent=False)
        self.dropout = SharedDropout(dropout)
        self.encoder = BiLstm(sum(dims), hidden_dim, layers, dropout)
        self.output = nn.Linear(2 * hidden_dim, 2 + edits)
        self.tagger = nn.Linear(2 * hidden_dim, tags)
        # Few characters end a token, few tokens a sentence, and nearly all characters are kept.
        self.output.bias.data[:3] = torch.tensor([-1.0, -3.0, 4.0])

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, characters, features) to each character's scores, and those of its tags.

        The scores are the logit of a token's end, that of a sentence's end given a token's, and one
        for each edit. Windows are full, so there is no padding.
        """
        if self.training:
            is_kept = torch.rand(features.shape, device=features.device) >= self.hiding_rates
            features = features * is_kept
        columns = zip(self.embeddings, features.unbind(-1), strict=True)
        embedded = torch.cat([table(column) for table, column in columns], -1)
        lengths = features.new_full((len(features),), features.size(1))
        encoded = self.dropout(self.encoder(self.dropout(embedded), lengths))
        return self.output(encoded), self.tagger(encoded)

    def loss(self, scores: Tensor, tag_scores: Tensor, targets: Tensor) -> Tensor:
        """For each token. `targets` is (batch, characters, columns)."""
        scores, tag_scores, targets = (t.flatten(0, 1) for t in (scores, tag_scores, targets))
        ends = targets[:, [TOKEN_END, SENTENCE_END]]
        total = (
            binary_cross_entropy_with_logits(
                scores[:, :2], (ends == 1).float(), (ends != NO_TARGET).float(), reduction="sum"
            )
            + cross_entropy(scores[:, 2:], targets[:, EDIT], reduction="sum")
            + cross_entropy(tag_scores, targets[:, TAG], reduction="sum") * _TAG_WEIGHT
        )
        return total / (targets[:, TOKEN_END] == 1).sum().clamp(min=1)

    def to_onnx(self) -> bytes:
        """From `features` (characters, batch, features) and `lengths` to the scores."""
        graph = Graph(int8=True)
        features, lengths = graph.input("features", INT32, 3), graph.input("lengths", INT32, 1)
        embedded = []
        for number, table in enumerate(self.embeddings.parameters()):
            column = graph.node("Gather", features, graph.constant(number), axis=2)
            embedded.append(graph.node("Gather", graph.matrix(table), column))
        value = graph.node("Concat", *embedded, axis=2)
        for directions in zip(self.encoder.rightward, self.encoder.leftward, strict=True):
            outputs, _, _ = graph.lstm(directions, value, lengths)
            value = graph.reshape(graph.node("Transpose", outputs, perm=[0, 2, 1, 3]), 0, 0, -1)
        return graph.finish(scores=graph.layer(self.output, value))

    def start_from(self, graph: bytes) -> None:
        """Takes the weights that `to_onnx` stored. The tables and the edits may have grown."""
        stored = iter(stored_weights(graph))
        for table in self.embeddings.parameters():
            trained = next(stored)
            table.data = with_first_rows(table, trained, filler=trained[0])  # the unknown entry
        for directions in zip(self.encoder.rightward, self.encoder.leftward, strict=True):
            restore_lstm(directions, [next(stored) for _ in range(3)])
        for weights in self.output.parameters():
            trained = next(stored)
            # The mean edit never beats the best one, as a score of 0 could.
            weights.data = with_first_rows(weights, trained, filler=trained[2:].mean(0))


def stored_sizes(graph: bytes) -> dict[str, int]:
    """The `hidden_dim` and `layers` of the network that `to_onnx` stored."""
    lstm_weights = [weights for weights in stored_weights(graph) if weights.dim() == 3]
    return {"hidden_dim": lstm_weights[-1].size(-1), "layers": len(lstm_weights) // 2}
