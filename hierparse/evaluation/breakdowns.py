"""Where a system is right and wrong: by kind of arc, and by tag (Liu et al., Figures 5 and 6)."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from hierparse.evaluation.agreement import universal_relation
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.marks import percentage
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import depths, nonprojective_arcs, written_heads

# Values from the last bin on share it.
_LAST_BIN = {"length": 10, "depth": 7, "siblings": 6}
BINS = {
    "length": ["root", *map(str, range(1, 10)), "10+"],
    "depth": [*map(str, range(1, 7)), "7+"],
    "siblings": [*map(str, range(6)), "6+"],
    "projectivity": ["projective", "non-projective"],
}


def describe_arcs(sentences: Sequence[Sentence], subtypes: bool = False) -> dict[str, list[str]]:
    """For each property, the bin of every word's arc."""
    bins: dict[str, list[str]] = {name: [] for name in (*BINS, "relation")}
    for sentence in sentences:
        heads = written_heads(sentence)
        dependents = Counter(heads)
        arcs = enumerate(heads, start=1)
        bins["length"] += [_bin("length", abs(h - word)) if h else "root" for word, h in arcs]
        bins["depth"] += [_bin("depth", depth) for depth in depths(heads)]
        bins["siblings"] += [_bin("siblings", dependents[head] - 1) for head in heads]
        bins["projectivity"] += [BINS["projectivity"][arc] for arc in nonprojective_arcs(heads)]
        relations = sentence.column("deprel")
        bins["relation"] += relations if subtypes else map(universal_relation, relations)
    return bins


def precision_and_recall(
    gold: Sequence[str],
    predicted: Sequence[str],
    is_right: np.ndarray,
    predicted_is_right: np.ndarray | None = None,
) -> dict[str, dict[str, Any]]:
    """By bin: of the arcs predicted in it, and of the gold arcs in it, the share that is right.

    `is_right` is of the gold words. `predicted_is_right` is needed if the predicted ones differ.
    """
    if predicted_is_right is None:
        predicted_is_right = is_right
    gold_total, gold_right = _tally(gold, is_right)
    predicted_total, predicted_right = _tally(predicted, predicted_is_right)
    return {
        name: {
            "gold": gold_total[name],
            "predicted": predicted_total[name],
            "precision": percentage(predicted_right[name], predicted_total[name]),
            "recall": percentage(gold_right[name], gold_total[name]),
        }
        for name in sorted(gold_total | predicted_total, key=lambda n: (-gold_total[n], n))
    }


def tag_errors(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, Any]:
    """How often each gold UPOS is missed, and what it is mistaken for, most frequent first.

    A word that the prediction does not have is an error of tokenisation, and is left out.
    """
    tags = Alignment(gold, predicted).paired_values("upos")
    mistakes = [(expected, found) for expected, found in tags if expected != found]
    return {
        "by_tag": dict(Counter(tag for tag, _ in mistakes).most_common()),
        "confusions": [
            {"gold": expected, "predicted": found, "count": count}
            for (expected, found), count in Counter(mistakes).most_common()
        ],
    }


def _bin(name: str, value: int) -> str:
    return str(value) if value < _LAST_BIN[name] else f"{_LAST_BIN[name]}+"


def _tally(bins: Sequence[Hashable], is_right: np.ndarray) -> tuple[Counter[Any], Counter[Any]]:
    return Counter(bins), Counter(name for name, right in zip(bins, is_right, strict=True) if right)
