"""Runs a study, and writes its report."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import HierparseError
from hierparse.evaluation.report.plots import plot_correlations, to_svg
from hierparse.experiments.study.jobs import run_jobs
from hierparse.experiments.study.plan import Study, plan_study
from hierparse.experiments.study.results import score_study
from hierparse.experiments.study.tables import as_latex, as_markdown, tables_of
from hierparse.files import PathLike
from hierparse.writing.templating import template


def run_study(
    path: PathLike,
    folder: PathLike,
    workers: int = 1,
    scheduler: str | None = None,
    packages: Sequence[str] = (),
) -> dict[str, Any]:
    """Run what is left of the study, write its report into `folder`, and return the figures.

    Jobs run `workers` at a time, or on the workers of a Dask `scheduler`, which must share the
    files. Each job first imports `packages`, which register components of your own.
    """
    folder = Path(folder)
    if workers < 1:
        raise HierparseError(f"the number of workers must be positive, not {workers}")
    if not (folder / "jobs").is_dir() and any(folder.glob("[!.]*")):
        raise HierparseError(f"{folder} holds other files; choose a new folder for the study")
    study = plan_study(path, folder)
    run_jobs(study.jobs, workers, scheduler, packages)
    report = score_study(study)
    texts = {
        "report.json": json.dumps(report, indent=1, ensure_ascii=False) + "\n",
        "report.md": as_markdown(report),
        "report.tex": as_latex(report),
        "report.html": _as_page(report, Path(path).stem),
    }
    for name, text in texts.items():
        with files.open_output(folder / name) as stream:
            stream.write(text)
    _list_runs(study, folder)
    return report


def _as_page(report: dict[str, Any], title: str) -> str:
    pairs = [pair for pair in report.get("across_treebanks", ()) if "points" in pair]
    return template("study.html", "hierparse.evaluation.report").render(
        title=title,
        warnings=report["warnings"],
        tables=tables_of(report),
        plots=[(pair, to_svg(plot_correlations(pair))) for pair in pairs],
    )


def _list_runs(study: Study, folder: Path) -> None:
    """Says where each system's files are, since a job's folder is named by a digest."""
    with files.open_output(folder / "runs.tsv") as stream:
        table = csv.writer(stream, delimiter="\t", lineterminator="\n")
        table.writerow(["treebank", "system", "seed", "prediction", "models"])
        for treebank in study.treebanks:
            for name, runs in treebank.systems.items():
                for run in runs:
                    prediction, *models = (
                        str(path.relative_to(folder.resolve()))
                        for path in (run.prediction, *run.models)
                    )
                    table.writerow([treebank.name, name, run.seed, prediction, " ".join(models)])
