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
    if options is not None and options.dim() == 1:  # all words have these, so none fills up
        scores = scores.index_select(-1, options)
    elif options is not None:
        scores = scores_of_options(scores, options[(None,) * (4 - options.dim())])
    is_known = gold != NO_LABEL
    decisions_a_word = is_known.sum() / is_known.any(-1).sum().clamp(min=1)
    return decisions_a_word * cross_entropy(scores, gold, smoothing)


def scores_of_options(scores: Tensor, options: Tensor) -> Tensor:
    """From (batch, words, scores) to (batch, words, decisions, options), with `-inf` to fill up."""
    places = options.clamp(min=0).expand(*scores.shape[:2], -1, -1)
    picked = scores.gather(2, places.flatten(2)).view_as(places)
    return picked.masked_fill(options == NO_LABEL, -torch.inf)


def checked_loss(loss: Tensor) -> Tensor:
    if loss.isnan():
        raise DivergedError
    return loss
