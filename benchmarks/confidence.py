"""The expected calibration error on two test sets, and minimum-risk decoding. Needs text_hu.

python -m benchmarks.confidence DATA
"""

import sys
from pathlib import Path
from typing import Any

from benchmarks.records import ROOT, RUNS, commit, save_result
from hierparse import Parser
from hierparse.evaluation.breakdowns import reliability
from hierparse.evaluation.report.plots import plot_reliability, save_figure
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank

MODELS = {"English": ("english", "en_ewt_2.16"), "Hungarian": (RUNS / "text_hu", "hu_szeged")}


def main(data: Path) -> None:
    curves, result = {}, dict[str, Any](commit=commit())
    for name, (model, treebank) in MODELS.items():
        parser = Parser.load(model)
        gold = list(read_treebank(data / "treebanks" / treebank / "test.conllu"))
        best = list(parser.annotate(gold, confidence=True))
        safest = list(parser.annotate(gold, minimum_risk=True))
        curves[name] = reliability(gold, best)
        gain = evaluate(gold, safest)["LAS"] - evaluate(gold, best)["LAS"]
        result[name] = {"error": round(curves[name]["error"], 2), "minimum_risk": round(gain, 2)}
    save_result("confidence", result)
    save_figure(plot_reliability(curves), ROOT / "docs/plots/reliability.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
