"""The structured max-margin loss of Wang and Chang, section 2.3."""

import torch
from torch import Tensor

from hierparse.decoding import decode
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
    is_word = torch.arange(heads.size(1), device=heads.device) < lengths[:, None]
    is_known, arcs = heads >= 0, scorer.best_relation_scores(terms)
    if (is_word & ~is_known).any():
        favoured = arcs.to(torch.float64, copy=True)
        bonus = _OUTWEIGHS_ANY_SCORE * is_known[..., None].double()
        favoured[:, 1:].scatter_add_(2, heads.clamp(min=0)[..., None], bonus)
        heads = torch.where(is_known, heads, _best_heads(favoured, lengths, decoder))
    heads = heads.clamp(min=0)

    on_gold_arcs = scorer.score_arcs(terms, heads)
    choices = torch.arange(on_gold_arcs.size(-1), device=heads.device)
    is_gold = (choices == relations[..., None]) | (relations < 0)[..., None]
    with torch.no_grad():
        arcs[:, 1:] += margin * is_known[..., None]
        on_gold = (on_gold_arcs + margin * ~is_gold).amax(-1, keepdim=True)
        arcs[:, 1:].scatter_(2, heads[..., None], on_gold.to(arcs.dtype))
        rival_heads = _best_heads(arcs, lengths, decoder)

    is_wrong = ~is_gold | (is_known & (rival_heads != heads))[..., None]
    rival = (scorer.score_arcs(terms, rival_heads) + margin * is_wrong).max(-1).values
    gold = on_gold_arcs.masked_fill(~is_gold, -torch.inf).max(-1).values
    return ((rival - gold) * is_word).sum(1).relu()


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
) -> tuple[Tensor, float]:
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
    return temperature * losses.sum(1), float(wins)
