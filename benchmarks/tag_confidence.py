"""The expected calibration error of the bundled models' confidence in UPOS, features and lemmas.

    python -m benchmarks.tag_confidence

It needs the `gather` step of `benchmarks.languages`.
"""

from typing import Any

import numpy as np

from benchmarks.languages import TREEBANKS, model_of
from benchmarks.records import commit, save_result
from hierparse import Parser
from hierparse.evaluation.breakdowns import calibration_of
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

LANGUAGES = "en ar de fi fr hi ko ru tr zh".split()


def errors(language: str, gold: list[Sentence]) -> dict[str, float]:
    parsed = list(
        Parser.load(model_of(language), language=language).annotate(gold, confidence=True)
    )
    result = {}
    for column in parsed[0].tag_confidences:
        claimed = np.concatenate([sentence.tag_confidences[column] for sentence in parsed])
        expected, found = (
            np.concatenate([s.column(column) for s in its]) for its in (gold, parsed)
        )
        judged = (expected != BLANK) | (column == "feats")
        error = calibration_of(claimed[judged], (expected == found)[judged])["error"]
        result[column] = round(error, 2)
    return result


def main() -> None:
    result: dict[str, Any] = {"commit": commit()}
    for language in LANGUAGES:
        gold = list(read_treebank(TREEBANKS / language / "test.conllu"))
        result[language] = errors(language, gold)
    save_result("tag_confidence", result)


if __name__ == "__main__":
    main()
