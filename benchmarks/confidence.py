"""The expected calibration error on two test sets, and minimum-risk decoding.

    python -m benchmarks.confidence

It needs the `gather` step of `benchmarks.languages`.
"""

from typing import Any

from benchmarks.languages import TREEBANKS
from benchmarks.records import ROOT, commit, save_result
from hierparse import Parser
from hierparse.evaluation.breakdowns import reliability
from hierparse.evaluation.report.plots import plot_reliability, save_figure
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank

LANGUAGES = {"English": "en", "German": "de"}


def main() -> None:
    curves, result = {}, dict[str, Any](commit=commit())
    for name, language in LANGUAGES.items():
        parser = Parser.load(language=language)
        gold = list(read_treebank(TREEBANKS / language / "test.conllu"))
        best = list(parser.annotate(gold, confidence=True))
        safest = list(parser.annotate(gold, minimum_risk=True))
        curves[name] = reliability(gold, best)
        gain = evaluate(gold, safest)["LAS"] - evaluate(gold, best)["LAS"]
        result[name] = {"error": round(curves[name]["error"], 2), "minimum_risk": round(gain, 2)}
    save_result("confidence", result)
    save_figure(plot_reliability(curves), ROOT / "docs/plots/reliability.svg")


if __name__ == "__main__":
    main()
