"""Chooses the relations of a tree in the light of the tags and of each other."""

from typing import NamedTuple

import numpy as np

from hierparse.annotation.decoding._compiled import helper, kernel

# Each change looks at every pair of words, so a sentence of hundreds of words gets fewer changes.
_PAIRS_OF_WORDS = 4_000_000


class PairCosts(NamedTuple):
    """Each table of costs has the shape (first label, relation)."""

    upos: np.ndarray
    direction: np.ndarray  # the head comes first, or last
    under: np.ndarray  # by the relation of the head
    siblings: np.ndarray


@kernel
def settle_labels(
    relation_scores: np.ndarray,
    upos_scores: np.ndarray,
    heads: np.ndarray,
    lengths: np.ndarray,
    relations: np.ndarray,
    upos: np.ndarray,
    of_upos: np.ndarray,
    of_direction: np.ndarray,
    of_under: np.ndarray,
    of_siblings: np.ndarray,
) -> np.ndarray:
    """Changes `relations` and `upos`, at first the best by their scores, while that pays.

    All but the costs, which are `PairCosts`, begin with (sentences, words). The result is by how
    much each word's arc is worse than its scores say.
    """
    regrets = np.zeros(heads.shape, np.float32)
    totals = np.empty(relation_scores.shape[2], np.float32)
    for k in range(len(lengths)):
        tree, labels = heads[k, : lengths[k]], relations[k]
        for _ in range(min(len(tree), _PAIRS_OF_WORDS // max(len(tree), 1) ** 2) + 1):
            gain, changed, new_label, new_tag = 1e-3, -1, 0, 0
            for word in range(len(tree)):
                label, tag = labels[word], upos[k, word]
                of_arc, of_children = _costs(
                    tree, labels, word, label, of_direction, of_under, of_siblings
                )
                of_arc += of_upos[tag, label]
                if of_arc + of_children == 0:
                    continue
                for rival in range(len(totals)):
                    above, below = _costs(
                        tree, labels, word, rival, of_direction, of_under, of_siblings
                    )
                    totals[rival] = relation_scores[k, word, rival] - above - below
                now = totals[label] + upos_scores[k, word, tag] - of_upos[tag, label]
                for other in range(len(of_upos)):
                    for rival in range(len(totals)):
                        then = totals[rival] + upos_scores[k, word, other] - of_upos[other, rival]
                        if then - now > gain:
                            gain, changed, new_label, new_tag = then - now, word, rival, other
            if changed < 0:
                break
            regrets[k, changed] += (
                relation_scores[k, changed, labels[changed]]
                - relation_scores[k, changed, new_label]
                + upos_scores[k, changed, upos[k, changed]]
                - upos_scores[k, changed, new_tag]
            )
            labels[changed], upos[k, changed] = new_label, new_tag
        for word in range(len(tree)):
            left, _ = _costs(tree, labels, word, labels[word], of_direction, of_under, of_siblings)
            regrets[k, word] += left + of_upos[upos[k, word], labels[word]]
    return regrets


@helper
def _costs(
    heads: np.ndarray,
    labels: np.ndarray,
    word: int,
    label: int,
    of_direction: np.ndarray,
    of_under: np.ndarray,
    of_siblings: np.ndarray,
) -> tuple[float, float]:
    """What this relation would cost on the word's own arc, and on those of its children."""
    head, own, below = heads[word] - 1, 0.0, 0.0
    if head >= 0:
        own = of_direction[int(head > word), label] + of_under[labels[head], label]
    for other in range(len(heads)):
        if heads[other] - 1 == word:
            below += of_under[label, labels[other]]
        elif heads[other] - 1 == head and other != word:
            own += of_siblings[labels[other], label]
    return own, below
