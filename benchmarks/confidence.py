"""The expected calibration error of trained rows on their test sets, and minimum-risk decoding.

python -m benchmarks.confidence DATA NAME...
"""

import sys
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, save_result
from benchmarks.rows import ROWS
from hierparse import Parser
from hierparse.evaluation.breakdowns import reliability
from hierparse.evaluation.report.plots import plot_reliability, save_figure
from hierparse.evaluation.scores import evaluate
from hierparse.inference.model_file import open_model
from hierparse.treebank.conll import read_treebank


def main(data: Path, names: list[str]) -> None:
    curves = {}
    for name in names:
        gold = list(read_treebank(ROWS[name].inputs(data) / "test.conllu"))
        with open_model(RUNS / name) as model:
            parser, calibration = Parser([model.stage(None)]), model.record.calibration
        best = list(parser.annotate(gold, confidence=True))
        curves[name] = reliability(gold, best)
        safest = list(parser.annotate(gold, minimum_risk=True))
        result = {
            "commit": commit(),
            "temperatures": calibration,
            "error": round(curves[name]["error"], 2),
            "LAS": round(evaluate(gold, best)["LAS"], 2),
            "minimum_risk_LAS": round(evaluate(gold, safest)["LAS"], 2),
        }
        save_result(f"confidence_{name}", result)
    save_figure(plot_reliability(curves), ROOT / "docs/plots/reliability.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
