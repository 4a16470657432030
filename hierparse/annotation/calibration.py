"""Fits the temperatures that make a parser's confidence mean what it says."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hierparse.annotation import kept, tag_confidence
from hierparse.annotation.annotator import Annotator, Scorer
from hierparse.annotation.codecs.codec import on_host
from hierparse.annotation.decoding import TreeDistribution, decode
from hierparse.annotation.network_scores import Scores, Temperatures, softmax
from hierparse.errors import HierparseError, needing_extra
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import UNANNOTATED, annotated_heads, has_heads

with needing_extra("calibration", "calibrating"):
    from scipy import optimize

# They were fitted for a small English model, on its dev set.
_USUAL_TAG_WEIGHTS = {
    "upos": [-1.33, 1.46, 0.09, 0.51, 0.13, 0.05],
    "feats": [-2.35, 0.08, 0.59, 0.55, 0.51, 0.21],
    "lemma": [-2.51, 0.85, 0.12, 1.85, 1.49, 1.55],
}
_MAX_SENTENCES, _MAX_WORDS = 1_000, 200
_LOWEST, _HIGHEST = 0.02, 20.0
_STIFFNESS, _STIFFNESS_OF_A_FIRST_FIT = 10.0, 1.0


def usable_sentences(dev: Sequence[Sentence]) -> list[Sentence]:
    """So few numbers need few sentences, and a very long one would take most of the time."""
    usable = [s for s in dev if has_heads(s) and len(s) <= _MAX_WORDS]
    return random.Random(0).sample(usable, min(len(usable), _MAX_SENTENCES))


class _Arcs(NamedTuple):
    """A sentence's arc scores, and the words and predicted heads that its annotation can judge."""

    scores: np.ndarray
    words: np.ndarray
    heads: np.ndarray


class _Outcomes(NamedTuple):
    """An entry for each word whose head is annotated."""

    head_is_right: np.ndarray
    has_relation: np.ndarray
    relation_is_right: np.ndarray
    relation_scores: np.ndarray


class _Tagged(NamedTuple):
    gold: Sentence
    predicted: Sentence
    clues: np.ndarray


def fit_temperatures(scorer: Scorer, dev: Sequence[Sentence]) -> Temperatures:
    """Minimise the log loss of three claims: the head is right; if so, the relation; both are.

    Leaving the model's present values has a cost, or a few words that are all right would make it
    certain of everything.
    """
    if scorer.annotator.relations is None:
        raise HierparseError("only a parser can be calibrated, and this model is a tagger")
    if not (sentences := usable_sentences(dev)):
        raise HierparseError(f"calibration needs sentences of up to {_MAX_WORDS} words with heads")
    annotator = scorer.annotator_of(sentences[0].language)
    judged: list[tuple[_Arcs, _Outcomes]] = []
    tagged: list[_Tagged] = []
    for batch, scores in scorer.score(sentences):
        gold = [sentences[position] for position in batch]
        judged += _judge(annotator, gold, scores)
        tagged += _tag(annotator, gold, scores)
    by_field = zip(*(outcomes for _, outcomes in judged), strict=True)
    words = _Outcomes(*map(np.concatenate, by_field))

    def of_heads(temperature: float) -> np.ndarray:
        decoder = scorer.annotator.decoder
        return np.concatenate([_marginals(arcs, decoder, temperature) for arcs, _ in judged])

    def of_relations(temperature: float) -> np.ndarray:
        return softmax(words.relation_scores / temperature).max(-1)

    attached = words.head_is_right & words.has_relation
    present = annotator.temperatures or Temperatures()
    fitted = replace(
        present,
        arcs=_fit_temperature(of_heads, words.head_is_right, present.arcs),
        relations=_fit_temperature(
            lambda t: of_relations(t)[attached],
            words.relation_is_right[attached],
            present.relations,
        ),
        tags={
            column: _fit_tag_weights(annotator, column, tagged, present.tags.get(column))
            for column in _USUAL_TAG_WEIGHTS
            if column in annotator.codecs
        },
    )
    of_both = of_heads(fitted.arcs) * of_relations(fitted.relations)
    both_are_right = attached & words.relation_is_right
    return _with_line(fitted, of_both[words.has_relation], both_are_right[words.has_relation])


def _judge(
    annotator: Annotator, gold: Sequence[Sentence], scores: Scores
) -> Iterator[tuple[_Arcs, _Outcomes]]:
    """Parse a batch, and compare each sentence with its annotation."""
    relations = annotator.relations
    assert scores.tree is not None and relations is not None
    heads = decode(scores.tree.arcs, list(map(len, gold)), annotator.decoder)
    heads = heads[:, 1:].clip(min=0)
    relation_scores = relations.restrict(on_host(scores.tree.relations(heads)), heads)
    relation_is_right = relation_scores.argmax(-1) == relations.gold_ids(gold)
    for k, sentence in enumerate(gold):
        expected, size = np.array(annotated_heads(sentence)), len(sentence) + 1
        words = np.flatnonzero(expected != UNANNOTATED)
        arcs = _Arcs(scores.tree.arcs[k, :size, :size].copy(), words + 1, heads[k, words])
        outcomes = _Outcomes(
            arcs.heads == expected[words],
            kept.has_relation(sentence)[words],
            relation_is_right[k, words],
            relation_scores[k, words],
        )
        yield arcs, outcomes


def _tag(annotator: Annotator, gold: Sequence[Sentence], scores: Scores) -> Iterator[_Tagged]:
    for place, predicted in enumerate(annotator.annotate(gold, scores)):
        yield _Tagged(gold[place], predicted, annotator.clues(predicted, scores, place))


def _fit_tag_weights(
    annotator: Annotator, column: str, tagged: Sequence[_Tagged], present: list[float] | None
) -> list[float]:
    """A first fit starts from the usual weights, and may leave them more freely."""
    start = present or _USUAL_TAG_WEIGHTS[column]
    stiffness = _STIFFNESS if present else _STIFFNESS_OF_A_FIRST_FIT
    expected = np.array(
        [v for s in tagged for v in annotator.annotated_values(s.gold, column)], object
    )
    found = np.array([value for s in tagged for value in s.predicted.column(column)], object)
    is_annotated = expected.astype(bool)
    clues = np.concatenate([sentence.clues for sentence in tagged])[is_annotated]
    is_right = (expected == found)[is_annotated]

    def loss(weights: np.ndarray) -> float:
        moved = float(((weights - start) ** 2).sum())
        claimed = tag_confidence.probabilities(clues, weights.tolist())
        return _log_loss(claimed, is_right) + stiffness * moved

    return list(optimize.minimize(loss, start).x.round(3).tolist())


def _marginals(arcs: _Arcs, decoder: str, temperature: float) -> np.ndarray:
    return TreeDistribution(arcs.scores / temperature, decoder).marginals[arcs.words, arcs.heads]


def _log_loss(claimed: np.ndarray, is_right: np.ndarray) -> float:
    claimed = claimed.astype(np.float64)
    return -float(np.log(np.where(is_right, claimed, 1 - claimed) + 1e-12).sum())


def _fit_temperature(
    claims: Callable[[float], np.ndarray], is_right: np.ndarray, present: float
) -> float:
    if not len(is_right):
        return present

    def loss(logarithm: float) -> float:
        moved = logarithm - math.log(present)
        return _log_loss(claims(math.exp(logarithm)), is_right) + _STIFFNESS * moved**2

    best = optimize.minimize_scalar(
        loss,
        bounds=(math.log(_LOWEST), math.log(_HIGHEST)),
        method="bounded",
        options={"xatol": 0.01},
    )
    return round(math.exp(best.x), 4)


def _with_line(fitted: Temperatures, claimed: np.ndarray, is_right: np.ndarray) -> Temperatures:
    """Margins and label smoothing both bend the curve in a way that no temperature corrects."""

    def with_line(line: np.ndarray) -> Temperatures:
        return replace(fitted, slope=math.exp(line[0]), shift=float(line[1]))

    present = np.array([math.log(fitted.slope), fitted.shift])

    def loss(line: np.ndarray) -> float:
        moved = float((line - present) @ (line - present))
        return _log_loss(with_line(line).confidence(claimed), is_right) + _STIFFNESS * moved

    best = with_line(optimize.minimize(loss, present, bounds=[(-2, 2)] * 2).x)
    return replace(best, slope=round(best.slope, 4), shift=round(best.shift, 4))
