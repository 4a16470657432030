"""Fits the temperatures that make a parser's confidence mean what it says."""

import math
import random
from collections.abc import Callable, Sequence

import numpy as np

from hierparse.annotation.scorer import Scorer
from hierparse.annotation.scores import Temperatures, softmax
from hierparse.decoding import TreeDistribution
from hierparse.errors import HierparseError
from hierparse.treebank.sentence import BLANK, Sentence
from hierparse.treebank.trees import UNANNOTATED, annotated_heads, has_heads

_MAX_SENTENCES, _MAX_WORDS = 1_000, 200
_LOWEST, _HIGHEST = 0.02, 20.0


def usable_sentences(dev: Sequence[Sentence]) -> list[Sentence]:
    """Two numbers need few sentences, and a very long one would take most of the time."""
    usable = [s for s in dev if has_heads(s) and len(s) <= _MAX_WORDS]
    return random.Random(0).sample(usable, min(len(usable), _MAX_SENTENCES))


def fit_temperatures(scorer: Scorer, dev: Sequence[Sentence]) -> Temperatures:
    """Each minimises the log loss of one claim: this head is right; if so, its relation is too."""
    relations, decoder = scorer.annotator.relations, scorer.annotator.decoder
    if relations is None:
        raise HierparseError("only a parser can be calibrated, and this model is a tagger")
    if not (sentences := usable_sentences(dev)):
        raise HierparseError(f"calibration needs sentences of up to {_MAX_WORDS} words with heads")
    trees, head_is_right, relation_scores, relation_is_right = [], [], [], []
    for batch, scores in scorer.score(sentences):
        assert scores.tree is not None
        gold = [sentences[position] for position in batch]
        heads = np.zeros((len(gold), max(map(len, gold))), dtype=np.int64)
        counts = np.zeros(heads.shape, dtype=bool)
        for k, sentence in enumerate(gold):
            size, expected = len(sentence), np.array(annotated_heads(sentence))
            arcs = scores.tree.arcs[k, : size + 1, : size + 1].copy()
            heads[k, :size] = found = TreeDistribution(arcs, decoder).best[1:]
            counts[k, :size] = (found == expected) & (np.array(sentence.column("deprel")) != BLANK)
            (words,) = np.nonzero(expected != UNANNOTATED)
            trees.append((arcs, (words + 1, found[words])))
            head_is_right.append(found[words] == expected[words])
        relation_scores.append(relations.restrict(scores.tree.relations(heads), heads)[counts])
        relation_is_right.append(relation_scores[-1].argmax(-1) == relations.gold_ids(gold)[counts])

    def of_heads(temperature: float) -> list[np.ndarray]:
        return [TreeDistribution(a / temperature, decoder).marginals[chosen] for a, chosen in trees]

    def of_relations(temperature: float) -> list[np.ndarray]:
        return [softmax(found / temperature).max(-1) for found in relation_scores]

    return Temperatures(_fit(of_heads, head_is_right), _fit(of_relations, relation_is_right))


def _fit(confidences: Callable[[float], list[np.ndarray]], outcomes: list[np.ndarray]) -> float:
    from scipy.optimize import minimize_scalar  # slow to import

    is_right = np.concatenate(outcomes)
    if not len(is_right):
        return 1.0

    def log_loss(log_temperature: float) -> float:
        claimed = np.concatenate(confidences(math.exp(log_temperature))).astype(np.float64)
        return -float(np.log(np.where(is_right, claimed, 1 - claimed) + 1e-12).mean())

    bounds = math.log(_LOWEST), math.log(_HIGHEST)
    best = minimize_scalar(log_loss, bounds=bounds, method="bounded", options={"xatol": 0.01})
    return round(math.exp(best.x), 4)
