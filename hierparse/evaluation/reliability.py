"""Whether words with a confidence of 0.8 are right eight times in ten."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hierparse.treebank.remarks import read_confidences
from hierparse.treebank.sentence import BLANK, DEPREL, HEAD, Sentence

_BINS = 10


def reliability(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, Any] | None:
    """Bins of equal width, and the expected calibration `error` in points; None without confidence.

    A word is right if its head and its whole relation are, as that is what the confidence claims.
    """
    pairs = [
        (confidence, expected[HEAD : DEPREL + 1] == found[HEAD : DEPREL + 1])
        for one, other in zip(gold, predicted, strict=True)
        for expected, found, confidence in zip(
            one.words, other.words, read_confidences(other), strict=True
        )
        if confidence is not None and expected[HEAD] != BLANK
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
