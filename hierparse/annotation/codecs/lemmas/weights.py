"""Learns how much each clue to a lemma counts, from words that the clues were not drawn from."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hierparse.annotation.codecs.lemmas.evidence import Clues, Evidence
from hierparse.annotation.codecs.lemmas.examples import Example

# By UPOS, a weight for each clue. Those under `ANY_UPOS` serve the others.
Weights = dict[str, dict[str, float]]
ANY_UPOS = ""

# Where learning starts, and so what a tiny treebank keeps.
_USUAL = {
    "edit_by_ending_and_upos": 0.5,
    "edit_by_ending_and_tags": 0.5,
    "is_lemma": 1.0,
    "is_lemma_with_upos": 2.0,
    "is_offered": 2.0,
    "is_word": 2.0,
}
_FOLDS, _MOST_CHOICES = 8, 6_000
_STIFFNESS = 2.0  # of the pull towards the weights that a fit starts from


class _Choice(NamedTuple):
    upos: str
    clues: list[Clues]
    right: int


def fit_weights(examples: Sequence[Example], language: str | None) -> Weights:
    choices = list(_held_out_choices(examples, language))
    shared = _fit(choices, np.array([_USUAL.get(name, 0.0) for name in Clues._fields]))
    by_upos = {ANY_UPOS: shared} | {
        upos: _fit([choice for choice in choices if choice.upos == upos], shared)
        for upos in sorted({choice.upos for choice in choices})
    }
    return {
        upos: dict(zip(Clues._fields, weights.round(3).tolist(), strict=True))
        for upos, weights in by_upos.items()
    }


def _held_out_choices(examples: Sequence[Example], language: str | None) -> Iterator[_Choice]:
    examples = list(dict.fromkeys(examples))
    folds = [zlib.crc32(f"{e.form} {e.upos}".encode()) % _FOLDS for e in examples]
    count = 0
    for fold in range(_FOLDS):
        kept = (example for example, its in zip(examples, folds, strict=True) if its != fold)
        evidence = Evidence(kept, language)
        for example, its in zip(examples, folds, strict=True):
            if its == fold and example.upos and example.is_regular:
                found = evidence.candidates(example.form, example.upos, example.details)
                if len(found) > 1 and example.lemma in found:
                    count += 1
                    yield _Choice(example.upos, [*found.values()], [*found].index(example.lemma))
        if count > _MOST_CHOICES:
            return


def _fit(choices: Sequence[_Choice], start: np.ndarray) -> np.ndarray:
    """A softmax over each word's candidates, by damped Newton steps."""
    if not choices:
        return start
    clues = np.array([row for choice in choices for row in choice.clues], dtype=np.float64)
    sizes = np.array([len(choice.clues) for choice in choices])
    firsts = sizes.cumsum() - sizes
    observed = clues[firsts + [choice.right for choice in choices]].sum(0)
    weights = start
    for _ in range(40):
        scores = clues @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        weighted = clues * (odds / np.add.reduceat(odds, firsts).repeat(sizes))[:, None]
        expected = np.add.reduceat(weighted, firsts)
        gradient = observed - expected.sum(0) - _STIFFNESS * (weights - start)
        curvature = weighted.T @ clues - expected.T @ expected + _STIFFNESS * np.eye(len(start))
        step = np.linalg.solve(curvature, gradient)
        weights = weights + step / max(2, 4 * np.abs(step).max())
    return weights
