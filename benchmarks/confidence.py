"""The expected calibration error of trained rows on their test sets, and minimum-risk decoding.

python -m benchmarks.confidence DATA NAME...
"""

import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, save_result
from benchmarks.rows import ROWS
from hierparse import Parser
from hierparse.evaluation.figures import save_figure
from hierparse.evaluation.plots import plot_reliability
from hierparse.evaluation.reliability import reliability
from hierparse.evaluation.scores import evaluate
from hierparse.inference.stages import load_stage
from hierparse.treebank.conll import read_treebank


def main(data: Path, names: list[str]) -> None:
    curves = {}
    for name in names:
        gold = list(read_treebank(ROWS[name].inputs(data) / "test.conllu"))
        stage = load_stage(RUNS / name / "model.tar.gz", None)
        best = list(Parser([stage]).annotate(gold, confidence=True))
        curves[name] = reliability(gold, best)
        safest = list(Parser([stage]).annotate(gold, minimum_risk=True))
        result = {
            "commit": commit(),
            "temperatures": asdict(stage.scorer.annotator.temperatures),
            "error": round(curves[name]["error"], 2),
            "LAS": round(evaluate(gold, best)["LAS"], 2),
            "minimum_risk_LAS": round(evaluate(gold, safest)["LAS"], 2),
        }
        save_result(f"confidence_{name}", result)
    save_figure(plot_reliability(curves), ROOT / "docs/plots/reliability.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
