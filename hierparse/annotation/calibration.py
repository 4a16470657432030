"""Fits the temperatures that make a parser's confidence mean what it says."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from hierparse.annotation import kept
from hierparse.annotation.scorer import Scorer
from hierparse.annotation.scores import Temperatures, softmax
from hierparse.decoding import TreeDistribution
from hierparse.errors import HierparseError
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import UNANNOTATED, annotated_heads, has_heads

_MAX_SENTENCES, _MAX_WORDS = 1_000, 200
_LOWEST, _HIGHEST = 0.02, 20.0


def usable_sentences(dev: Sequence[Sentence]) -> list[Sentence]:
    """Four numbers need few sentences, and a very long one would take most of the time."""
    usable = [s for s in dev if has_heads(s) and len(s) <= _MAX_WORDS]
    return random.Random(0).sample(usable, min(len(usable), _MAX_SENTENCES))


def fit_temperatures(scorer: Scorer, dev: Sequence[Sentence]) -> Temperatures:
    """Minimise the log loss of three claims: the head is right; if so, the relation; both are."""
    relations, decoder = scorer.annotator.relations, scorer.annotator.decoder
    if relations is None:
        raise HierparseError("only a parser can be calibrated, and this model is a tagger")
    if not (sentences := usable_sentences(dev)):
        raise HierparseError(f"calibration needs sentences of up to {_MAX_WORDS} words with heads")
    trees, words = [], []
    for batch, scores in scorer.score(sentences):
        assert scores.tree is not None
        gold = [sentences[position] for position in batch]
        heads = np.zeros((len(gold), max(map(len, gold))), dtype=np.int64)
        has_head, has_relation, head_is_right = np.zeros((3, *heads.shape), dtype=bool)
        for k, sentence in enumerate(gold):
            size, expected = len(sentence), np.array(annotated_heads(sentence))
            arcs = scores.tree.arcs[k, : size + 1, : size + 1].copy()
            heads[k, :size] = found = TreeDistribution(arcs, decoder).best[1:]
            has_head[k, :size], head_is_right[k, :size] = expected != UNANNOTATED, found == expected
            has_relation[k, :size] = kept.has_relation(sentence)
            (annotated,) = np.nonzero(has_head[k])
            trees.append((arcs, (annotated + 1, found[annotated])))
        by_label = relations.restrict(scores.tree.relations(heads), heads)
        label_is_right = by_label.argmax(-1) == relations.gold_ids(gold)
        words.append([x[has_head] for x in (head_is_right, has_relation, by_label, label_is_right)])
    head_is_right, has_relation, by_label, label_is_right = map(
        np.concatenate, zip(*words, strict=True)
    )

    def of_heads(temperature: float) -> np.ndarray:
        marginals = (TreeDistribution(a / temperature, decoder).marginals[at] for a, at in trees)
        return np.concatenate(list(marginals))

    def of_relations(temperature: float) -> np.ndarray:
        return softmax(by_label / temperature).max(-1)

    attached = head_is_right & has_relation
    fitted = Temperatures(
        _fit_temperature(of_heads, head_is_right),
        _fit_temperature(lambda t: of_relations(t)[attached], label_is_right[attached]),
    )
    of_both = of_heads(fitted.arcs) * of_relations(fitted.relations)
    return _with_line(fitted, of_both[has_relation], (attached & label_is_right)[has_relation])


def _log_loss(claimed: np.ndarray, is_right: np.ndarray) -> float:
    claimed = claimed.astype(np.float64)
    return -float(np.log(np.where(is_right, claimed, 1 - claimed) + 1e-12).sum())


def _fit_temperature(claims: Callable[[float], np.ndarray], is_right: np.ndarray) -> float:
    from scipy.optimize import minimize_scalar  # slow to import

    if not len(is_right):
        return 1.0
    best = minimize_scalar(
        lambda log_temperature: _log_loss(claims(math.exp(log_temperature)), is_right),
        bounds=(math.log(_LOWEST), math.log(_HIGHEST)),
        method="bounded",
        options={"xatol": 0.01},
    )
    return round(math.exp(best.x), 4)


def _with_line(fitted: Temperatures, claimed: np.ndarray, is_right: np.ndarray) -> Temperatures:
    """Margins and label smoothing both bend the curve in a way that no temperature mends."""
    from scipy.optimize import minimize

    def with_line(line: np.ndarray) -> Temperatures:
        return replace(fitted, slope=math.exp(line[0]), shift=float(line[1]))

    def loss(line: np.ndarray) -> float:
        # The penalty keeps a tiny dev set from moving the line far.
        return _log_loss(with_line(line).confidence(claimed), is_right) + 10 * float(line @ line)

    best = with_line(minimize(loss, np.zeros(2), bounds=[(-2, 2)] * 2).x)
    return replace(best, slope=round(best.slope, 4), shift=round(best.shift, 4))
