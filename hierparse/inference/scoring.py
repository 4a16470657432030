"""Runs a model on gold data, and scores it on what it predicts and nothing else."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from hierparse.errors import HierparseError
from hierparse.evaluation.metrics import (
    SCORED_COLUMNS,
    SEGMENTATION_METRICS,
    WORD_METRICS,
)
from hierparse.inference.parser import Parser
from hierparse.tokenization.trained.written import NO_SPACING, has_spacing
from hierparse.treebank.layout import BLANK
from hierparse.treebank.running_text import running_text
from hierparse.treebank.sentence import Sentence


def predict(
    parser: Parser,
    gold: Sequence[Sentence],
    raw: bool = False,
    language: str | None = None,
    enhanced: bool = False,
) -> list[Sentence]:
    """Parses the gold words, or with `raw` their text. Columns that are not predicted are blank.

    A parser that takes tags as input reads the gold ones.
    """
    source = gold[0].source if gold else "<gold>"
    if not raw:
        words = list(parser.tokenizers.languages.choice(language).mark_all(gold, source))
        return [
            _without(sentence, set(SCORED_COLUMNS) - parser.columns(sentence.language))
            for sentence in parser.annotate(words, enhanced=enhanced)
        ]
    if not has_spacing(gold):
        cause = NO_SPACING.replace("the training data", source)
        raise HierparseError(f"there is no raw text to parse: {cause}")
    (sentences,) = parser.split_texts([running_text(gold)], language)
    return list(parser.annotate(sentences, enhanced=enhanced))


def _without(sentence: Sentence, columns: Collection[str]) -> Sentence:
    return sentence.with_columns({column: [BLANK] * len(sentence) for column in columns})


def only_predicted(scores: dict[str, Any], columns: Iterable[str], raw: bool) -> dict[str, Any]:
    """The result of `evaluate`, with None for each metric that would need another column."""
    kept = {name for name, metric in WORD_METRICS.items() if set(metric.columns) <= set(columns)}
    kept |= {
        "words",
        *(["Exact", "ELAS"] if "LAS" in kept else []),
        *(SEGMENTATION_METRICS if raw else ()),
    }
    return {
        name: only_predicted(value, columns, raw)
        if isinstance(value, dict)
        else value
        if name in kept
        else None
        for name, value in scores.items()
    }
