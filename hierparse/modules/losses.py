"""Softmax losses over the words that have a gold label."""

import torch
from torch import Tensor

from hierparse.annotation.codecs.codec import NO_LABEL, Decisions
from hierparse.errors import DivergedError


def cross_entropy(scores: Tensor, gold: Tensor, smoothing: float = 0.0) -> Tensor:
    """The mean over the gold labels that there are, and zero if there is none.

    `smoothing` is spread over the finite scores only, which torch's own option cannot do.
    """
    logs, gold = scores.flatten(0, -2).log_softmax(-1), gold.flatten()
    is_known = gold != NO_LABEL
    total = torch.nn.functional.nll_loss(logs, gold, ignore_index=NO_LABEL, reduction="sum")
    if smoothing:
        is_barred = logs.isneginf()
        uniform = -logs.masked_fill(is_barred, 0).sum(-1) / (~is_barred).sum(-1)
        total = (1 - smoothing) * total + smoothing * (uniform * is_known).sum()
    return total / is_known.sum().clamp(min=1)


def decision_loss(scores: Tensor, decisions: Decisions[Tensor], smoothing: float = 0.0) -> Tensor:
    """The mean over words of the loss of all of a word's decisions, from (batch, words, scores)."""
    gold, options = decisions.gold, decisions.options
    if options is not None:
        places = options.clamp(min=0).expand(*gold.shape, -1)
        picked = scores.gather(2, places.flatten(2)).view_as(places)
        scores = picked.masked_fill(options == NO_LABEL, -torch.inf)
    return gold.size(-1) * cross_entropy(scores, gold, smoothing)


def checked_loss(loss: Tensor) -> Tensor:
    if loss.isnan():
        raise DivergedError
    return loss
