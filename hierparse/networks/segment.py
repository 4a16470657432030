"""The parser of Wang and Chang, section 2."""

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from hierparse.modules.margin_loss import hinge_loss, warm_up_loss
from hierparse.modules.padding import length_mask, prepend_root
from hierparse.modules.segment_scorer import SegmentScorer, Terms
from hierparse.networks.targets import TreeTargets


class SegmentNetwork(nn.Module):
    """Its loss compares two trees, which a decoder finds between `forward` and `loss`."""

    encoder: Seq2SeqEncoder | None

    def __init__(self, encoder: Seq2SeqEncoder | None, scorer: SegmentScorer, dim: int) -> None:
        super().__init__()
        self.add_module("encoder", encoder)  # which, unlike `=`, also registers None
        self.root = nn.Parameter(torch.zeros(dim))
        self.scorer = scorer

    def forward(self, words: Tensor, lengths: Tensor) -> Terms:
        """From (batch, words, dim) to the terms that any arc's score is made of."""
        if self.encoder is not None:
            words = self.encoder(words, length_mask(lengths, words.size(1)))
        return self.scorer(prepend_root(self.root, words), lengths)

    def arcs(self, terms: Terms, penalties: Tensor) -> Tensor:
        """(batch, dependent, head): each arc's score under the best relation that it may have."""
        return self.scorer.best_relation_scores(terms, penalties)

    def relations(self, terms: Terms, heads: Tensor) -> Tensor:
        """(batch, words, relations), for one given head of each word."""
        return self.scorer.score_arcs(terms, heads)

    def loss(
        self,
        terms: Terms,
        targets: TreeTargets,
        trees: tuple[Tensor, Tensor],
        lengths: Tensor,
        margin: float,
    ) -> Tensor:
        """`trees` are the heads of the gold tree and of its best rival."""
        return hinge_loss(self.scorer, terms, *targets, trees, lengths, margin).mean()

    def warm_up_loss(
        self, terms: Terms, targets: TreeTargets, lengths: Tensor, margin: float
    ) -> tuple[Tensor, Tensor]:
        """The loss that comes before the margin loss, and the share of words that are right."""
        losses, accuracy = warm_up_loss(self.scorer, terms, *targets, lengths, margin)
        return losses.mean(), accuracy
