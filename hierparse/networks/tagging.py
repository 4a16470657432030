"""The tagger of Liu et al., section 3."""

from collections.abc import Mapping

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from hierparse.modules.dropout import SharedDropout
from hierparse.modules.losses import decision_loss
from hierparse.modules.mlp import Mlp
from hierparse.modules.padding import length_mask
from hierparse.networks.targets import ColumnTargets


class ColumnScorer(nn.Module):
    """An encoder under a classifier for each column. `sizes` counts each column's scores."""

    def __init__(
        self,
        encoder: Seq2SeqEncoder,
        sizes: Mapping[str, int],
        hidden_dim: int,
        dropout: float,
        loss_weights: Mapping[str, float] | None = None,
    ) -> None:
        super().__init__()
        self.loss_weights = dict.fromkeys(sizes, 1.0) | dict(loss_weights or {})
        self.encoder = encoder
        self.output_dim = encoder.get_output_dim()
        self.dropout = SharedDropout(dropout)
        self.classifiers = nn.ModuleDict()
        for column, size in sizes.items():
            self.classifiers[column] = nn.Sequential(
                Mlp(self.output_dim, hidden_dim, dropout), nn.Linear(hidden_dim, size)
            )

    def encode(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return self.dropout(self.encoder(inputs, mask))

    def forward(self, states: Tensor) -> dict[str, Tensor]:
        """Each column's (batch, words, scores), from what `encode` gave."""
        return {column: classifier(states) for column, classifier in self.classifiers.items()}

    def column_loss(
        self, scores: Mapping[str, Tensor], targets: ColumnTargets, smoothing: float
    ) -> Tensor:
        losses = (
            self.loss_weights[column] * decision_loss(scores[column], decisions, smoothing)
            for column in targets
            for decisions in targets[column]
        )
        return sum(losses, torch.zeros(()))


class TaggerNetwork(nn.Module):
    def __init__(self, tagger: ColumnScorer, dropout: float) -> None:
        super().__init__()
        self.dropout = SharedDropout(dropout)
        self.tagger = tagger

    def forward(self, words: Tensor, lengths: Tensor) -> dict[str, Tensor]:
        """From (batch, words, dim) to each column's (batch, words, scores)."""
        mask = length_mask(lengths, words.size(1))
        return self.tagger(self.tagger.encode(self.dropout(words), mask))

    def loss(self, scores: Mapping[str, Tensor], targets: ColumnTargets) -> Tensor:
        return self.tagger.column_loss(scores, targets, smoothing=0.0)
