"""The structured max-margin loss of Wang and Chang, section 2.3."""

import torch
from torch import Tensor

from hierparse.decoding import decode
from hierparse.modules.segment_scorer import SegmentScorer, Terms

_RANDOM_HEADS = 4
_NEAR = 3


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

    `heads` and `relations` are (batch, words). A negative relation is one that no score stands
    for: every choice is wrong there, and the gold arc counts with its best relation.
    Only the arcs of the two trees carry gradients. A gold tree that the decoder cannot build stays
    the target, and the loss stops at zero once it beats every tree that the decoder can.
    """
    on_gold_arcs = scorer.score_arcs(terms, heads)
    is_gold = torch.arange(on_gold_arcs.size(-1), device=heads.device) == relations[..., None]
    with torch.no_grad():
        arcs = scorer.best_relation_scores(terms) + margin
        on_gold = (on_gold_arcs + margin * ~is_gold).amax(-1, keepdim=True)
        arcs[:, 1:].scatter_(2, heads[..., None], on_gold.to(arcs.dtype))
        decoded = decode(arcs.float().cpu().numpy(), lengths.tolist(), decoder)
        rival_heads = torch.from_numpy(decoded[:, 1:]).clamp(min=0).to(heads.device)

    is_wrong = ~(is_gold & (rival_heads == heads)[..., None])
    rival = (scorer.score_arcs(terms, rival_heads) + margin * is_wrong).max(-1).values
    eligible = is_gold | (relations < 0)[..., None]
    gold = on_gold_arcs.masked_fill(~eligible, -torch.inf).max(-1).values
    is_word = torch.arange(heads.size(1), device=heads.device) < lengths[:, None]
    return ((rival - gold) * is_word).sum(1).relu()


def warm_up_loss(
    scorer: SegmentScorer,
    terms: Terms,
    heads: Tensor,
    relations: Tensor,
    lengths: Tensor,
    margin: float,
) -> Tensor:
    """For each sentence: a softmax loss of every gold arc against a few random heads.

    While no head and relation of a word is right more than half of the time, the margin loss is
    lowest when all scores are equal, and a new network gets there by silencing its hidden layer.
    This loss has no such minimum. Its temperature gives scores and gradients the margin loss's
    scale, which AdaGrad would otherwise remember.
    """
    words = torch.arange(1, heads.size(1) + 1, device=heads.device)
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
    return temperature * losses.sum(1)
