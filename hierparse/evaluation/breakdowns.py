"""Where a system is right and wrong: by arc and by tag (Liu et al., Figures 5 and 6), by its
own confidence, and by sentence.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.metrics import universal_relation
from hierparse.evaluation.scores import percentage
from hierparse.evaluation.segmentation import ROOT, Segmentation
from hierparse.treebank.layout import BLANK
from hierparse.treebank.remarks import CONFIDENCE
from hierparse.treebank.sentence import DEPREL, FORM, HEAD, UPOS, Sentence
from hierparse.treebank.trees import depths, nonprojective_arcs, written_heads

# Values from the last bin on share it.
_LAST_BIN = {"length": 10, "depth": 7, "siblings": 6}
BINS = {
    "length": ["root", *map(str, range(1, 10)), "10+"],
    "depth": [*map(str, range(1, 7)), "7+"],
    "siblings": [*map(str, range(6)), "6+"],
    "projectivity": ["projective", "non-projective"],
}

_BINS = 10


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
    predicted_is_right: np.ndarray,
) -> dict[str, dict[str, Any]]:
    """For each bin, the share of its predicted arcs and of its gold arcs that is right.

    `is_right` is of the gold words, and `predicted_is_right` of the predicted ones.
    """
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


def reliability(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, Any] | None:
    """Bins of equal width, and the expected calibration `error` in points; None without confidence.

    A word is right if its head and its whole relation are, as that is what the confidence claims.
    A word that the gold file does not have is wrong.
    """
    alignment = Alignment(gold, predicted)
    same_relations = [expected == found for expected, found in alignment.paired_values("deprel")]
    same_arcs = alignment.on_gold_words(alignment.same_heads * np.array(same_relations))
    confidences = [value for sentence in predicted for value in read_confidences(sentence)]
    pairs = [
        (confidence, is_right)
        for confidence, is_right, place in zip(
            confidences, alignment.on_predicted_words(same_arcs), alignment.places, strict=True
        )
        if confidence is not None and alignment.gold.words[place][HEAD] != BLANK
    ]
    if not pairs:
        return None
    return calibration_of(*np.array(pairs).T)


def calibration_of(confidence: np.ndarray, is_right: np.ndarray) -> dict[str, Any]:
    """The result of `reliability`, for any claims."""
    place = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    bins = [
        {
            "words": int((place == number).sum()),
            "confidence": 100 * float(confidence[place == number].mean()),
            "accuracy": 100 * float(is_right[place == number].mean()),
        }
        for number in np.unique(place)
    ]
    error = sum(b["words"] * abs(b["confidence"] - b["accuracy"]) for b in bins) / len(place)
    return {"error": error, "bins": bins}


def read_confidences(sentence: Sentence) -> list[float | None]:
    """A parser's own numbers, or those that a file has in MISC."""
    if sentence.confidences:
        return list(sentence.confidences)
    confidences: list[float | None] = []
    for position, misc in enumerate(sentence.column("misc")):
        found = re.search(rf"(?:^|\|){CONFIDENCE}([^|]*)", misc)
        if found and not re.fullmatch(r"0(\.\d+)?|1(\.0+)?|\d(\.\d+)?e-0*[1-9]\d*", found[1]):
            raise sentence.error(f"the confidence {found[1][:20]!r} is not from 0 to 1", position)
        confidences.append(float(found[1]) if found else None)
    return confidences


def worst_sentences(alignment: Alignment, is_right: np.ndarray, count: int) -> list[dict[str, Any]]:
    """The sentences with the most wrong words. Among equals, the shortest comes first."""
    gold = alignment.gold
    errors = np.bincount(gold.sentence_of_word, is_right == 0, len(gold.sentences))
    lengths = np.array([len(sentence) for sentence in gold.sentences])
    worst = np.lexsort((lengths, -errors))[:count]
    return [_describe(alignment, is_right, number) for number in worst if errors[number] > 0]


def _describe(alignment: Alignment, is_right: np.ndarray, number: int) -> dict[str, Any]:
    """If the predicted words differ, they bring their own `words`, `wrong` and `places`."""
    gold, predicted = alignment.gold, alignment.predicted
    expected = np.flatnonzero(gold.sentence_of_word == number)
    found = np.flatnonzero(gold.sentence_of_word[alignment.places] == number)
    forms = gold.sentences[number].column("form")
    predicted_forms = [predicted.words[word][FORM] for word in found]
    predicted_tree = _tree(predicted, found)
    if predicted_forms != forms:
        predicted_tree |= {
            "words": predicted_forms,
            "wrong": (alignment.on_predicted_words(is_right)[found] == 0).tolist(),
            "places": (alignment.places[found] - expected[0]).tolist(),
        }
    wrong = (is_right[expected] == 0).tolist()
    return {
        "line": gold.sentences[number].line,
        "errors": sum(wrong),
        "words": forms,
        "wrong": wrong,
        "gold": _tree(gold, expected),
        "predicted": predicted_tree,
    }


def _tree(file: Segmentation, words: np.ndarray) -> dict[str, list[Any]]:
    """Heads count from 1 among these words. One that lies outside them is None."""
    ids = {ROOT: 0} | {word: position for position, word in enumerate(words.tolist(), start=1)}
    return {
        "head": [ids.get(head) for head in file.heads[words].tolist()],
        "upos": [file.words[word][UPOS] for word in words],
        "deprel": [file.words[word][DEPREL] for word in words],
    }
