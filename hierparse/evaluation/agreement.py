"""When a predicted word agrees with its gold word, column by column."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from operator import eq

import numpy as np

from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.metrics import SCORED_COLUMNS
from hierparse.evaluation.segmentation import Segmentation
from hierparse.treebank.sentence import BLANK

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
