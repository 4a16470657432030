"""Whether words with a confidence of 0.8 are right eight times in ten."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hierparse.evaluation.alignment import Alignment
from hierparse.treebank.remarks import read_confidences
from hierparse.treebank.sentence import BLANK, HEAD, Sentence

_BINS = 10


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
    confidence, is_right = np.array(pairs).T
    place = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    bins = [
        {
            "words": int((place == number).sum()),
            "confidence": 100 * float(confidence[place == number].mean()),
            "accuracy": 100 * float(is_right[place == number].mean()),
        }
        for number in np.unique(place)
    ]
    error = sum(b["words"] * abs(b["confidence"] - b["accuracy"]) for b in bins) / len(pairs)
    return {"error": error, "bins": bins}
