"""The parser of Liu et al., section 3, with an optional tagger as its lowest layers."""

from typing import NamedTuple

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from hierparse.modules.biaffine import ArcScorer, RelationScorer
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.losses import cross_entropy
from hierparse.modules.padding import length_mask, prepend_root
from hierparse.networks.tagging import ColumnScorer
from hierparse.networks.targets import ColumnTargets, TreeTargets


class BiaffineOutputs(NamedTuple):
    """Positions count ROOT, at 0, and words do not."""

    columns: dict[str, Tensor]  # (batch, words, scores)
    arcs: Tensor  # (batch, dependent's position, head's position)
    states: Tensor  # (batch, positions, dim)
    mask: Tensor  # (batch, positions)


class BiaffineNetwork(nn.Module):
    tagger: ColumnScorer | None

    def __init__(
        self,
        root: Tensor,
        tagger: ColumnScorer | None,
        encoder: Seq2SeqEncoder,
        arc_scorer: ArcScorer,
        relation_scorer: RelationScorer,
        dropout: float,
    ) -> None:
        super().__init__()
        self.root = nn.Parameter(root)
        self.dropout = SharedDropout(dropout)
        self.add_module("tagger", tagger)  # which, unlike `=`, also registers None
        self.encoder = encoder
        self.arc_scorer = arc_scorer
        self.relation_scorer = relation_scorer

    def forward(self, words: Tensor, lengths: Tensor) -> BiaffineOutputs:
        """From (batch, words, dim)."""
        states = self.dropout(prepend_root(self.root, words))
        mask = length_mask(lengths + 1, states.size(1))
        columns = {}
        if self.tagger is not None:
            states = self.tagger.encode(states, mask)
            columns = self.tagger(states[:, 1:])
        states = self.dropout(self.encoder(states, mask))
        return BiaffineOutputs(columns, self.arc_scorer(states), states, mask)

    def relations(self, outputs: BiaffineOutputs, heads: Tensor) -> Tensor:
        """(batch, words, relations), for one given head of each word."""
        return self.relation_scorer(outputs.states, heads)

    def loss(
        self, outputs: BiaffineOutputs, tree: TreeTargets, columns: ColumnTargets, smoothing: float
    ) -> Tensor:
        head_scores = outputs.arcs[:, 1:].masked_fill(~outputs.mask[:, None], -torch.inf)
        relation_scores = self.relations(outputs, tree.heads.clamp(min=0))
        total = cross_entropy(head_scores, tree.heads, smoothing)
        total = total + cross_entropy(relation_scores, tree.relations, smoothing)
        if self.tagger is None:
            return total
        return total + self.tagger.column_loss(outputs.columns, columns, smoothing)
