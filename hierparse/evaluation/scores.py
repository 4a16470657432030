"""The scores of `hierparse evaluate`."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from hierparse.errors import HierparseError
from hierparse.evaluation.marks import Marks, mark, percentage
from hierparse.evaluation.metrics import METRICS, WHOLE_FILE_METRICS
from hierparse.treebank.sentence import Sentence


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
    `Sentences` are None. With `subtypes`, relations are compared whole.
    """
    if not gold:
        raise HierparseError("the gold file has no sentences to score")
    marks = mark(gold, predicted, ignore_punctuation, subtypes)
    result = _scores(marks, np.ones(len(marks.sentence), bool), np.ones(len(gold), bool))
    if train is not None:
        known = forms_in(gold, vocabulary(train))
        has_unknown = np.bincount(marks.sentence, ~known, len(gold)) > 0
        undefined = dict.fromkeys(WHOLE_FILE_METRICS)
        result["known"] = _scores(marks, known, ~has_unknown) | undefined
        result["unknown"] = _scores(marks, ~known, has_unknown) | undefined
    return result


def vocabulary(sentences: Sequence[Sentence]) -> set[str]:
    return {form for sentence in sentences for form in sentence.column("form")}


def forms_in(sentences: Sequence[Sentence], forms: Container[str]) -> np.ndarray:
    """A mask over all words: whether the form is among `forms`."""
    return np.array([form in forms for s in sentences for form in s.column("form")], dtype=bool)


def _scores(marks: Marks, words: np.ndarray, sentences: np.ndarray) -> dict[str, Any]:
    earned, possible = marks.by_sentence("LAS")
    return {
        **{metric: marks.score(metric, words) for metric in METRICS},
        "Exact": percentage(((earned == possible) & sentences).sum(), sentences.sum()),
        "words": int(words.sum()),
    }
