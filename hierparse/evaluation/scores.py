"""Scores a prediction against the gold annotation, word by word, by the CoNLL 2018 rules."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hierparse.errors import HierparseError
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.metrics import (
    CONTENT_RELATIONS,
    METRICS,
    SCORED_COLUMNS,
    WHOLE_FILE_METRICS,
    WORD_METRICS,
    agreements,
    has_relation,
    is_punctuation,
    with_right_function_words,
)
from hierparse.evaluation.segmentation import ROOT
from hierparse.evaluation.significance import Counts
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import require_heads_in_range

_WORDS_BEYOND_CHANCE = 30


@dataclass(frozen=True)
class Marks:
    """What each gold word earns and could earn under each metric, and which sentence it is in.

    Where both files count the same words, that is 1 or 0 out of 1. Otherwise the score is an F1:
    a hit earns 2, and every gold and every predicted item adds 1 to what is possible.
    """

    earned: dict[str, np.ndarray]
    possible: dict[str, np.ndarray]
    sentence: np.ndarray
    sentences: int

    @classmethod
    def pooled(cls, parts: Sequence["Marks"]) -> "Marks":
        """The marks of several files, as if they were one file."""
        starts = np.cumsum([0, *(part.sentences for part in parts)])
        return cls(
            {m: np.concatenate([part.earned[m] for part in parts]) for m in METRICS},
            {m: np.concatenate([part.possible[m] for part in parts]) for m in METRICS},
            np.concatenate([part.sentence + starts[k] for k, part in enumerate(parts)]),
            int(starts[-1]),
        )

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


def mark(alignment: Alignment, ignore_punctuation: bool = False, subtypes: bool = False) -> Marks:
    """`ignore_punctuation` leaves gold punctuation out of the attachment scores.

    With `subtypes`, relations are compared whole, and not just up to their first colon.
    """
    gold, predicted = alignment.gold, alignment.predicted
    agrees = agreements(alignment, subtypes)
    all_words = 1 + alignment.count_at_places(np.arange(len(predicted)))
    content = has_relation(gold, CONTENT_RELATIONS)
    predicted_content = np.flatnonzero(has_relation(predicted, CONTENT_RELATIONS))
    content_words = content + alignment.count_at_places(predicted_content)
    is_left_out = [ignore_punctuation and is_punctuation(word) for word in gold.words]
    # In these columns `_` is no value, but says that the gold word is not annotated.
    is_scored = {
        c: np.array(gold.column(c), dtype=object) != BLANK for c in ("upos", "head", "deprel")
    }
    is_scored["head"] &= ~np.array(is_left_out, dtype=bool)

    def over_all_words(hits: np.ndarray) -> Counts:
        return (hits, np.ones_like(hits)) if alignment.has_same_words else (2 * hits, all_words)

    counts = {
        "Tokens": _mark_spans(alignment, gold.token_starts, predicted.token_starts),
        "Sentences": _mark_spans(alignment, gold.sentence_starts, predicted.sentence_starts),
        "Words": over_all_words(alignment.on_gold_words(np.ones_like(alignment.gold_words))),
    }
    for name, metric in WORD_METRICS.items():
        hits = np.prod([agrees[column] for column in metric.columns], axis=0)
        if metric.with_function_words:
            hits = with_right_function_words(alignment, hits)
        earned, possible = (
            (2 * hits * content, content_words)
            if metric.content_words_only
            else over_all_words(hits)
        )
        counted = np.prod(
            [is_scored[c] for c in metric.columns if c in is_scored], axis=0, dtype=int
        )
        counts[name] = earned * counted, possible * counted
    return Marks(
        {name: earned for name, (earned, _) in counts.items()},
        {name: possible for name, (_, possible) in counts.items()},
        gold.sentence_of_word,
        len(gold.sentences),
    )


def _mark_spans(alignment: Alignment, expected: np.ndarray, found: np.ndarray) -> Counts:
    """Tokens or sentences, given by their first words, which is also where they count."""
    predicted_spans = set(alignment.spans(alignment.predicted, found))
    earned, possible = np.zeros(len(alignment.gold), np.int64), alignment.count_at_places(found)
    earned[expected] = [
        2 * (span in predicted_spans) for span in alignment.spans(alignment.gold, expected)
    ]
    possible[expected] += 1
    return earned, possible


def evaluate(
    gold: Sequence[Sentence],
    predicted: Sequence[Sentence],
    train: Sequence[Sentence] | None = None,
    ignore_punctuation: bool = False,
    subtypes: bool = False,
) -> dict[str, Any]:
    """Percentages by metric, `Exact` and the number of gold `words`.

    With `train`, the keys `known` and `unknown` hold the same for words whose form is and is not
    in it. There `Exact` is over sentences without, and with, an unknown word, and `Tokens` and
    `Sentences` are None. With `subtypes`, relations are compared whole. If both sides have
    enhanced graphs, `ELAS` scores those.
    """
    if not gold:
        raise HierparseError("the gold file has no sentences to score")
    for sentence in gold:
        require_heads_in_range(sentence)
    marks = mark(alignment := Alignment(gold, predicted), ignore_punctuation, subtypes)
    result = _scores(marks, np.ones(len(marks.sentence), bool), np.ones(len(gold), bool))
    if all(any(sentence.has_enhanced_graph for sentence in side) for side in (gold, predicted)):
        result["ELAS"] = _enhanced_score(alignment)
    if train is not None:
        known = forms_in(gold, vocabulary(train))
        has_unknown = np.bincount(marks.sentence, ~known, len(gold)) > 0
        undefined = dict.fromkeys(WHOLE_FILE_METRICS)
        result["known"] = _scores(marks, known, ~has_unknown) | undefined
        result["unknown"] = _scores(marks, ~known, has_unknown) | undefined
    return result


def _enhanced_score(alignment: Alignment) -> float | None:
    """The F1 of the enhanced arcs between words, with their whole labels."""
    expected, found = alignment.gold.enhanced_arcs(), alignment.predicted.enhanced_arcs()
    partner = dict(enumerate(alignment.partners.tolist())) | {ROOT: ROOT}
    right = sum((partner[word], partner[head], label) in expected for word, head, label in found)
    return percentage(2 * right, len(expected) + len(found))


def copied_columns(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> list[str]:
    """The columns that equal the gold ones in more words than chance would explain."""

    def values(sentences: Sequence[Sentence], column: str) -> list[str]:
        return [value for sentence in sentences for value in sentence.column(column)]

    return [
        column
        for column in SCORED_COLUMNS
        if len(right := values(gold, column)) - right.count(BLANK) >= _WORDS_BEYOND_CHANCE
        and right == values(predicted, column)
    ]


def vocabulary(sentences: Sequence[Sentence]) -> set[str]:
    return {form for sentence in sentences for form in sentence.column("form")}


def forms_in(sentences: Sequence[Sentence], forms: Container[str]) -> np.ndarray:
    """A mask over all words: whether the form is among `forms`."""
    return np.array([form in forms for s in sentences for form in s.column("form")], dtype=bool)


def _scores(marks: Marks, words: np.ndarray, sentences: np.ndarray) -> dict[str, Any]:
    earned, possible = marks.by_sentence("LAS")
    sentences = sentences & (possible > 0)
    return {
        **{metric: marks.score(metric, words) for metric in METRICS},
        "Exact": percentage(((earned == possible) & sentences).sum(), sentences.sum()),
        "words": int(words.sum()),
    }
