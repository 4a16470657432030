"""The structured max-margin loss of Wang and Chang, section 2.3."""

import torch
from torch import Tensor

from hierparse.decoding import decode
from hierparse.modules.padding import length_mask
from hierparse.modules.segment_scorer import SegmentScorer, Terms

_RANDOM_HEADS = 4
_NEAR = 3
# A bonus rather than a ban on other arcs, so that known arcs out of the decoder's reach do no harm.
_OUTWEIGHS_ANY_SCORE = 1e6


def margin_loss(
    scorer: SegmentScorer,
    terms: Terms,
    heads: Tensor,
    relations: Tensor,
    lengths: Tensor,
    margin: float,
    decoder: str,
) -> Tensor:
    """For each sentence: max over trees of (score + margin · wrong words) - the gold score.

    `heads` and `relations` are (batch, words), and negative where they are not known. No choice is
    wrong there, and the gold tree is the best one that agrees with what is known.
    Only the arcs of the two trees carry gradients. A gold tree that the decoder cannot build stays
    the target, and the loss stops at zero once it beats every tree that the decoder can.
    """
    trees = search_trees(scorer, terms, heads, relations, lengths, margin, decoder)
    return hinge_loss(scorer, terms, heads, relations, trees, lengths, margin)


@torch.no_grad()
def search_trees(
    scorer: SegmentScorer,
    terms: Terms,
    heads: Tensor,
    relations: Tensor,
    lengths: Tensor,
    margin: float,
    decoder: str,
) -> tuple[Tensor, Tensor]:
    """The heads of the gold tree and of its best rival. The decoder runs on the host."""
    is_known, arcs = heads >= 0, scorer.best_relation_scores(terms)
    if (length_mask(lengths, heads.size(1)) & ~is_known).any():
        favoured = arcs.to(torch.float64, copy=True)
        bonus = _OUTWEIGHS_ANY_SCORE * is_known[..., None].double()
        favoured[:, 1:].scatter_add_(2, heads.clamp(min=0)[..., None], bonus)
        heads = torch.where(is_known, heads, _best_heads(favoured, lengths, decoder))
    heads = heads.clamp(min=0)

    on_gold_arcs = scorer.score_arcs(terms, heads)
    costs = margin * ~_is_gold(relations, on_gold_arcs.size(-1))
    arcs[:, 1:] += margin * is_known[..., None]
    on_gold = (on_gold_arcs + costs).amax(-1, keepdim=True)
    arcs[:, 1:].scatter_(2, heads[..., None], on_gold.to(arcs.dtype))
    return heads, _best_heads(arcs, lengths, decoder)


def hinge_loss(
    scorer: SegmentScorer,
    terms: Terms,
    heads: Tensor,
    relations: Tensor,
    trees: tuple[Tensor, Tensor],
    lengths: Tensor,
    margin: float,
) -> Tensor:
    """Each sentence's `margin_loss`, given the `trees` that `search_trees` found."""
    gold_heads, rival_heads = trees
    on_gold_arcs = scorer.score_arcs(terms, gold_heads)
    is_gold = _is_gold(relations, on_gold_arcs.size(-1))
    is_wrong = ~is_gold | ((heads >= 0) & (rival_heads != gold_heads))[..., None]
    rival = (scorer.score_arcs(terms, rival_heads) + margin * is_wrong).max(-1).values
    gold = on_gold_arcs.masked_fill(~is_gold, -torch.inf).max(-1).values
    return ((rival - gold) * length_mask(lengths, heads.size(1))).sum(1).relu()


def _is_gold(relations: Tensor, count: int) -> Tensor:
    """(batch, words, count). Where the relation is not known, every one is right."""
    choices = torch.arange(count, device=relations.device)
    return (choices == relations[..., None]) | (relations < 0)[..., None]


def _best_heads(arcs: Tensor, lengths: Tensor, decoder: str) -> Tensor:
    heads = decode(arcs.double().cpu().numpy(), lengths.tolist(), decoder)
    return torch.from_numpy(heads[:, 1:]).clamp(min=0).to(arcs.device)


def warm_up_loss(
    scorer: SegmentScorer,
    terms: Terms,
    heads: Tensor,
    relations: Tensor,
    lengths: Tensor,
    margin: float,
) -> tuple[Tensor, Tensor]:
    """Each sentence's softmax loss of gold arcs against a few random heads, and the share that win.

    While no head and relation of a word is right more than half of the time, the margin loss is
    lowest when all scores are equal, and a new network gets there by silencing its hidden layer.
    This loss has no such minimum. Its temperature gives scores and gradients the margin loss's
    scale, which AdaGrad would otherwise remember.
    """
    words = torch.arange(1, heads.size(1) + 1, device=heads.device)
    heads = heads.clamp(min=0)
    candidates = [scorer.score_arcs(terms, heads)]
    for draw in range(_RANDOM_HEADS):
        # Half of the draws are near the word, where the real competitors are.
        reach = _NEAR if draw % 2 else heads.size(1)
        rivals = (words + torch.randint_like(heads, -reach, reach + 1)) % (lengths[:, None] + 1)
        is_void = (rivals == heads) | (rivals == words)
        candidates.append(
            scorer.score_arcs(terms, rivals).masked_fill(is_void[..., None], -torch.inf)
        )
    temperature = margin / 2
    scores = torch.cat(candidates, -1).transpose(1, 2) / temperature  # (batch, choices, words)
    losses = torch.nn.functional.cross_entropy(scores, relations, ignore_index=-1, reduction="none")
    wins = (scores.argmax(1) == relations).sum() / (relations >= 0).sum().clamp(min=1)
    return temperature * losses.sum(1), wins
