"""Marks a prediction against the gold annotation, word by word, by the CoNLL 2018 rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from hierparse.errors import HierparseError
from hierparse.evaluation.metrics import METRICS as METRICS
from hierparse.evaluation.metrics import SCORED_COLUMNS, WORD_METRICS
from hierparse.treebank.sentence import BLANK, DEPREL, FEATS, HEAD, LEMMA, UPOS, XPOS, Row, Sentence

# Penn Treebank and Chinese Treebank tags, and UD's for treebanks without XPOS.
PUNCTUATION_TAGS = frozenset(["``", "''", ":", ",", ".", "PU", "PUNCT"])

CONTENT_RELATIONS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp".split()
)
UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)


@dataclass(frozen=True)
class Marks:
    """What each word earns and could earn under each metric, and which sentence it is in."""

    earned: dict[str, np.ndarray]
    possible: dict[str, np.ndarray]
    sentence: np.ndarray
    sentences: int

    def score(self, metric: str, words: np.ndarray | None = None) -> float | None:
        """The percentage over all words or over those in a mask; None if there are none."""
        earned, possible = self.by_sentence(metric, words)
        return percentage(earned.sum(), possible.sum())

    def by_sentence(
        self, metric: str, words: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        weight = 1 if words is None else words
        return (
            np.bincount(self.sentence, self.earned[metric] * weight, self.sentences),
            np.bincount(self.sentence, self.possible[metric] * weight, self.sentences),
        )


def percentage(part: float, whole: float) -> float | None:
    return 100 * float(part / whole) if whole else None


def universal_relation(deprel: str) -> str:
    return deprel.partition(":")[0]


def mark(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], ignore_punctuation: bool = False
) -> Marks:
    """`ignore_punctuation` leaves gold punctuation out of the attachment scores."""
    require_same_words(gold, predicted)
    pairs = [
        pair
        for expected, found in zip(gold, predicted, strict=True)
        for pair in zip(expected.words, found.words, strict=True)
    ]
    table = np.array([_mark_word(*pair) for pair in pairs], dtype=np.int64).reshape(-1, 9)
    *agreements, gold_content, predicted_content, punctuation = table.T
    agrees = dict(zip(SCORED_COLUMNS, agreements, strict=True))
    earned, possible = {}, {}
    for name, metric in WORD_METRICS.items():
        counted = 1 - punctuation * (ignore_punctuation and "head" in metric.columns)
        earned[name] = np.prod([agrees[column] for column in metric.columns], axis=0) * counted
        possible[name] = counted
        if metric.content_words_only:
            # An F1: twice the hits, over the gold and the predicted content words.
            earned[name] *= 2 * gold_content
            possible[name] *= gold_content + predicted_content
    return Marks(
        earned,
        possible,
        np.repeat(np.arange(len(gold)), [len(sentence) for sentence in gold]),
        len(gold),
    )


def require_same_words(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> None:
    advice = "To score output with its own tokenisation, use `udeval` from the udtools package."
    for number, (expected, found) in enumerate(zip_longest(gold, predicted), start=1):
        if expected is None or found is None:
            extra, side = (expected, "predicted") if found is None else (found, "gold")
            cause = f"the {side} file ends before this sentence, number {number}"
            raise HierparseError(f"{extra.error(cause)}. {advice}")
        forms = zip_longest(expected.column("form"), found.column("form"))
        for position, (wanted, got) in enumerate(forms):
            if wanted != got:
                here = found.error(_describe(got), min(position, len(found) - 1))
                there = expected.error(_describe(wanted), min(position, len(expected) - 1))
                raise HierparseError(f"the words differ. {here}, but {there}. {advice}")


def _describe(form: str | None) -> str:
    return "the sentence ends" if form is None else f"the word is {form[:40]!r}"


def _mark_word(gold: Row, predicted: Row) -> tuple[bool, ...]:
    expected, found = universal_relation(gold[DEPREL]), universal_relation(predicted[DEPREL])
    return (
        gold[UPOS] == predicted[UPOS],
        gold[XPOS] == predicted[XPOS],
        _universal_features(gold[FEATS]) == _universal_features(predicted[FEATS]),
        gold[LEMMA] in (BLANK, predicted[LEMMA]),
        gold[HEAD] == predicted[HEAD] != BLANK,
        expected == found,
        expected in CONTENT_RELATIONS,
        found in CONTENT_RELATIONS,
        (gold[UPOS] if gold[XPOS] == BLANK else gold[XPOS]) in PUNCTUATION_TAGS,
    )


@lru_cache(maxsize=8192)
def _universal_features(feats: str) -> frozenset[str]:
    return frozenset(f for f in feats.split("|") if f.partition("=")[0] in UNIVERSAL_FEATURES)
