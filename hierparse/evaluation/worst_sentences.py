"""The gold sentences with the most errors, each with what was predicted in its place."""

from typing import Any

import numpy as np

from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.segmentation import ROOT, Segmentation
from hierparse.treebank.sentence import DEPREL, FORM, UPOS


def worst_sentences(alignment: Alignment, is_right: np.ndarray, count: int) -> list[dict[str, Any]]:
    """Those with the most gold words that are not right, and of those the shortest."""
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
