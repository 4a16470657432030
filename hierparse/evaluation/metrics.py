"""The metrics of the CoNLL 2018 shared task, and when a word agrees with its gold word."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from operator import eq

import numpy as np

from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.segmentation import Segmentation
from hierparse.treebank.layout import BLANK, Row
from hierparse.treebank.sentence import UPOS, XPOS

# These score the tokenisation, and compare no column.
SEGMENTATION_METRICS = ("Tokens", "Sentences", "Words")
# A token or a sentence is not known or unknown, as a word is.
WHOLE_FILE_METRICS = ("Tokens", "Sentences")

# Many treebanks leave these empty, and `udeval` then finds every word right in them.
_OPTIONAL_COLUMNS = {"xpos", "feats", "deprel"}

CONTENT_RELATIONS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp".split()
)
FUNCTION_RELATIONS = frozenset("aux case cc clf cop det mark".split())
UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)

# Wang and Chang's, from the Penn Treebank and the Chinese Treebank, and UD's.
PUNCTUATION_TAGS = frozenset(["``", "''", ":", ",", ".", "PU", "PUNCT"])

# The Penn tags of symbols that their rule scores, although UD may call them punctuation.
_SCORED_PENN_TAGS = frozenset("( ) -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- # $ HYPH LS NFP SYM".split())


@dataclass(frozen=True)
class Metric:
    """A word is right if it agrees with its gold word in all of `columns`."""

    columns: tuple[str, ...]
    in_training: bool = False
    content_words_only: bool = False
    with_function_words: bool = False  # those that depend on the word must be right too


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

# What training reports, for a model that predicts the columns.
COLUMNS_OF_METRIC = {name: list(m.columns) for name, m in WORD_METRICS.items() if m.in_training}

SCORED_COLUMNS = tuple(dict.fromkeys(c for m in WORD_METRICS.values() for c in m.columns))
# Those whose values come from a closed set.
LABEL_COLUMNS = tuple(column for column in SCORED_COLUMNS if column not in ("lemma", "head"))


def metrics_for(annotated: set[str]) -> list[str]:
    """The word metrics that say something about files in which these columns are annotated."""
    return [
        name
        for name, metric in WORD_METRICS.items()
        if annotated >= (set(metric.columns) - _OPTIONAL_COLUMNS or set(metric.columns))
    ]


def agreements(alignment: Alignment, subtypes: bool) -> dict[str, np.ndarray]:
    """For each column, 1 at the gold words whose partners agree with them in it."""
    rules: dict[str, Callable[[str, str], bool]] = {
        "feats": _same_universal_features,
        "lemma": _same_lemma,
        "deprel": eq if subtypes else _same_universal_relation,
    }

    def of_pairs(column: str) -> np.ndarray:
        if column == "head":
            return alignment.same_heads
        agree = rules.get(column, eq)
        return np.array([g == p or agree(g, p) for g, p in alignment.paired_values(column)])

    return {column: alignment.on_gold_words(of_pairs(column)) for column in SCORED_COLUMNS}


def with_right_function_words(alignment: Alignment, is_right: np.ndarray) -> np.ndarray:
    """`is_right`, but only where both words have the same function words, all right too."""
    gold, predicted = alignment.gold, alignment.predicted
    function_words = np.flatnonzero(has_relation(gold, FUNCTION_RELATIONS))
    missed = function_words[is_right[function_words] == 0]
    is_added = has_relation(predicted, FUNCTION_RELATIONS) > alignment.on_predicted_words(is_right)
    spoiled = np.isin(alignment.gold_words, gold.heads[missed])
    spoiled |= np.isin(alignment.predicted_words, predicted.heads[is_added])
    return is_right * alignment.on_gold_words(~spoiled)


def has_relation(file: Segmentation, relations: frozenset[str]) -> np.ndarray:
    """For each word, 1 if its universal relation is one of these."""
    deprels = file.column("deprel")
    wanted = {deprel for deprel in set(deprels) if universal_relation(deprel) in relations}
    return np.array([deprel in wanted for deprel in deprels], dtype=np.int64)


def universal_relation(deprel: str) -> str:
    return deprel.partition(":")[0]


def _same_universal_relation(gold: str, predicted: str) -> bool:
    return universal_relation(gold) == universal_relation(predicted)


def _same_lemma(gold: str, predicted: str) -> bool:
    composed = [unicodedata.normalize("NFC", lemma) for lemma in (gold, predicted)]
    return gold == BLANK or composed[0] == composed[1]


def _same_universal_features(gold: str, predicted: str) -> bool:
    return _universal_features(gold) == _universal_features(predicted)


@lru_cache(maxsize=8192)
def _universal_features(feats: str) -> frozenset[str]:
    return frozenset(f for f in feats.split("|") if f.partition("=")[0] in UNIVERSAL_FEATURES)


def is_punctuation(word: Row) -> bool:
    """Each word is judged alone, so that a batch is scored as its file is."""
    if word[XPOS] in _SCORED_PENN_TAGS:
        return False
    return word[XPOS] in PUNCTUATION_TAGS or word[UPOS] in PUNCTUATION_TAGS
