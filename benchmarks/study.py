"""Runs a study of benchmarks/studies/, and writes its report to benchmarks/results/study_NAME.json.

    python -m benchmarks.study DATA NAME...

All studies share the jobs in runs/studies, and a killed one goes on where it was.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from hierparse.annotation.batching import cpu_cores
from hierparse.evaluation.analysis import analyse
from hierparse.evaluation.report import plots
from hierparse.evaluation.significance import Bootstrap
from hierparse.experiments.study.jobs import seconds_of
from hierparse.experiments.study.plan import Study, plan_study
from hierparse.experiments.study.report import run_study
from hierparse.treebank.conll import read_treebank

FOLDER, PLOTS = RUNS / "studies", ROOT / "docs/plots"


def main(name: str) -> None:
    path = ROOT / f"benchmarks/studies/{name}.jsonnet"
    report, study = run_study(path, FOLDER, workers=cpu_cores()), plan_study(path, FOLDER)
    minutes = round(sum(map(seconds_of, study.jobs)) / 60)
    rounded = json.loads(json.dumps(report), parse_float=lambda text: float(f"{float(text):.6g}"))
    about = {"commit": commit(), "hardware": hardware(), "minutes_of_all_jobs": minutes}
    save_result(f"study_{name}", about | rounded)
    if name == "liu2019":
        draw_lius_figures(study, report)


def draw_lius_figures(study: Study, report: dict[str, Any]) -> None:
    """Figures 4 to 6, the last two over all test sets as one."""
    (across,) = report["across_treebanks"]
    plots.save_figure(plots.plot_correlations(across), PLOTS / "correlations.png")
    gold = [s for treebank in study.treebanks for s in read_treebank(treebank.test)]
    predicted = {
        name: [s for t in study.treebanks for s in read_treebank(t.systems[name][0].prediction)]
        for name in study.treebanks[0].systems
    }
    systems = analyse(gold, predicted, train=[], bootstrap=Bootstrap(1))["systems"]
    arcs = {name: system["arcs"] for name, system in systems.items()}
    plots.save_figure(plots.plot_arcs(arcs, "length", "recall"), PLOTS / "arc-length.svg")
    errors = {name: system["tag_errors"]["by_tag"] for name, system in systems.items()}
    plots.save_figure(plots.plot_tag_errors(errors), PLOTS / "tag-errors.svg")


if __name__ == "__main__":
    os.environ["DATA"] = str(Path(sys.argv[1]).resolve())
    for given in sys.argv[2:]:
        main(given)
