"""Learns how much each clue to a lemma counts, from words that the clues were not drawn from."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from hierparse.annotation.codecs.lemmas.evidence import Clues, Dictionary, Evidence
from hierparse.annotation.codecs.lemmas.examples import Example, LemmaExamples
from hierparse.annotation.codecs.lemmas.word_groups import WordGroups

# By UPOS, a weight for each clue. Those under `ANY_UPOS` serve the others.
Weights = dict[str, dict[str, float]]
ANY_UPOS = ""

# Learning starts here, so a tiny treebank keeps these, and a codec without weights takes them.
# They were fitted on 48 languages together, but for `is_most_specific`, which is too rare to fit.
USUAL_WEIGHTS = {
    "ending": 0.32,
    "ending_and_upos": 0.05,
    "ending_and_tags": 0.22,
    "borrowed_ending": 0.01,
    "beginning_and_upos": 0.22,
    "beginning_and_tags": 0.07,
    "teachers": 0.07,
    "is_unchanged": 0.28,
    "change_by_tags": 0.23,
    "changes_stem": 1.15,
    "is_attested": 0.35,
    "is_untaught": -0.84,
    "unattested_letters": 0.49,
    "unattested_loss": -0.34,
    "is_cut_at_mark": 5.43,
    "ending_of_lemma": 0.23,
    "is_lemma": 1.68,
    "is_lemma_with_upos": 1.13,
    "is_borrowed_lemma": 0.94,
    "length_if_lemma": 0.61,
    "known_last_part": 0.34,
    "is_lemma_of_word": 0.81,
    "is_borrowed_lemma_of_word": -0.46,
    "is_most_specific": 9.0,
    "is_offered": 1.78,
    "is_offered_irregular": 1.02,
    "is_word": 0.11,
    "is_dictionary_lemma": 0.42,
    "is_form_of_offer": 0.12,
    "morphemes": 0.39,
    "new_morphemes": 1.22,
    "new_letters": -0.63,
    "joints": -0.61,
    "missing_joints": -2.55,
}
_FOLDS, _MOST_CHOICES = 8, 4_000
_MISTAKEN_EVERY = 4
_STIFFNESS = 6.0  # of the pull towards the weights that a fit starts from


class _Choice(NamedTuple):
    upos: str
    clues: list[Clues]
    right: int


def fit_weights(examples: LemmaExamples, language: str | None) -> Weights:
    choices = list(islice(_held_out_choices(examples, language), _MOST_CHOICES))
    shared = _fit(choices, np.array([USUAL_WEIGHTS[name] for name in Clues._fields]))
    by_upos = {ANY_UPOS: shared} | {
        upos: _fit([choice for choice in choices if choice.upos == upos], shared)
        for upos in sorted({choice.upos for choice in choices})
    }
    return {
        upos: dict(zip(Clues._fields, weights.round(3).tolist(), strict=True))
        for upos, weights in by_upos.items()
    }


def _held_out_choices(examples: LemmaExamples, language: str | None) -> Iterator[_Choice]:
    """Words whose right lemma has rivals, with the clues that the other folds give."""
    borrowed = WordGroups(examples.borrowed)
    dictionary = Dictionary(language, examples.spelling, examples.capitalised_upos)
    folds: list[list[Example]] = [[] for _ in range(_FOLDS)]
    for example in dict.fromkeys(examples.lower_case):
        folds[zlib.crc32(f"{example.form} {example.upos}".encode()) % _FOLDS].append(example)
    for held_out in folds:
        asked, known = _with_tagging_errors(held_out)
        kept = [example for fold in folds if fold is not held_out for example in fold]
        evidence = Evidence(kept + known, borrowed, dictionary)
        for word, lemma, upos, details in asked:
            if not evidence.obvious_lemma(word, upos, details):
                found = evidence.candidates(word, upos, details)
                if len(found) > 1 and lemma in found:
                    yield _Choice(upos, [*found.values()], [*found].index(lemma))


def _with_tagging_errors(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Some words take the tags of one that ends alike, or the weights would trust tags blindly.

    A tagger mistakes known words too, so half of those that get another UPOS are returned as known.
    """
    alike = sorted((e for e in examples if e.upos and e.is_regular), key=lambda e: e.form[::-1])
    asked, mistaken = list(alike), []
    for place in range(_MISTAKEN_EVERY - 1, len(alike), _MISTAKEN_EVERY):
        right, other = alike[place], alike[place - 1]
        asked[place] = right._replace(upos=other.upos, details=other.details)
        if other.upos != right.upos:
            mistaken.append(right)
    return asked, mistaken[::2]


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
        weights = weights + step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 0.01:
            break
    return weights
