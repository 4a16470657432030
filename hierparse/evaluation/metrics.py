"""The table of metrics, as the CoNLL 2018 shared task defined them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    """A word is right if it agrees with its gold word in all of `columns`."""

    columns: tuple[str, ...]
    in_training: bool = False
    content_words_only: bool = False
    with_function_words: bool = False  # those that depend on the word must be right too


# These score the tokenisation, and compare no column.
SEGMENTATION_METRICS = ("Tokens", "Sentences", "Words")
WORD_METRICS = {
    "UPOS": Metric(("upos",), in_training=True),
    "XPOS": Metric(("xpos",), in_training=True),
    "UFeats": Metric(("feats",), in_training=True),
    "AllTags": Metric(("upos", "xpos", "feats")),
    "Lemmas": Metric(("lemma",), in_training=True),
    "UAS": Metric(("head",), in_training=True),
    "LAS": Metric(("head", "deprel"), in_training=True),
    "CLAS": Metric(("head", "deprel"), content_words_only=True),
    "MLAS": Metric(
        ("head", "deprel", "upos", "feats"), content_words_only=True, with_function_words=True
    ),
    "BLEX": Metric(("head", "deprel", "lemma"), content_words_only=True),
}
METRICS = (*SEGMENTATION_METRICS, *WORD_METRICS)
# A token or a sentence is not known or unknown, as a word is.
WHOLE_FILE_METRICS = ("Tokens", "Sentences")

# What training reports, for a model that predicts the columns.
COLUMNS_OF_METRIC = {name: list(m.columns) for name, m in WORD_METRICS.items() if m.in_training}

SCORED_COLUMNS = tuple(dict.fromkeys(c for m in WORD_METRICS.values() for c in m.columns))
# Those whose values come from a closed set.
LABEL_COLUMNS = tuple(column for column in SCORED_COLUMNS if column not in ("lemma", "head"))

# Many treebanks leave these empty, and `udeval` then finds every word right in them.
_OPTIONAL_COLUMNS = {"xpos", "feats", "deprel"}


def metrics_for(annotated: set[str]) -> list[str]:
    """The word metrics that say something about files in which these columns are annotated."""
    return [
        name
        for name, metric in WORD_METRICS.items()
        if annotated >= (set(metric.columns) - _OPTIONAL_COLUMNS or set(metric.columns))
    ]
