"""Scores a finished study: each treebank, all of them pooled, and the gains across them."""

import itertools
import json
import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hierparse.errors import HierparseError, needing_extra
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.analysis import annotated_columns, word_groups
from hierparse.evaluation.attributes import treebank_attributes
from hierparse.evaluation.comparison import Comparison, MarkedRun
from hierparse.evaluation.correlation import correlate_points, gains
from hierparse.evaluation.metrics import metrics_for
from hierparse.evaluation.scores import Marks, mark
from hierparse.evaluation.significance import Bootstrap
from hierparse.experiments.study.plan import Study, Treebank
from hierparse.reading.corpora import read_corpus
from hierparse.treebank.conll import read_treebank

with needing_extra("report", "a study"):
    from scipy import stats

# From this many treebanks on, there is something to correlate.
_ENOUGH_TREEBANKS = 3


class _Marked(NamedTuple):
    """A test set's kinds of word, and each system's runs on it."""

    groups: dict[str, np.ndarray]
    systems: dict[str, list[MarkedRun]]


def score_study(study: Study, bootstrap: Bootstrap = Bootstrap()) -> dict[str, Any]:
    """The report as plain data. What is said of all treebanks covers the systems that all have."""
    marked, treebanks = [], {}
    for treebank in study.treebanks:
        its_marks, attributes = _mark(treebank, study)
        marked.append(its_marks)
        treebanks[treebank.name] = {"attributes": attributes, **_compare(its_marks, bootstrap)}
    report = {
        "metrics": study.metrics,
        "ignore_punctuation": study.ignore_punctuation,
        "subtypes": study.subtypes,
        "bootstrap": {"samples": bootstrap.samples, "seed": bootstrap.seed},
        "warnings": [warning for treebank in study.treebanks for warning in _warnings(treebank)],
        "treebanks": treebanks,
    }
    if len(marked) > 1 and (pooled := _pool(marked)).systems:
        pairs = itertools.combinations(pooled.systems, 2)
        report["pooled"] = _compare(pooled, bootstrap)
        report["across_treebanks"] = [_across(treebanks, study.metrics, *pair) for pair in pairs]
    return report


def _mark(treebank: Treebank, study: Study) -> tuple[_Marked, dict[str, float | None]]:
    """Returns the marks of the treebank's runs, and its attributes."""
    train, gold = (list(read_treebank(path)) for path in (treebank.train, treebank.test))
    in_gold = annotated_columns(gold)

    def marked_run(path: Path) -> MarkedRun:
        predicted = list(read_treebank(path))
        possible = metrics_for(in_gold & annotated_columns(predicted))
        marks = mark(Alignment(gold, predicted), study.ignore_punctuation, study.subtypes)
        return MarkedRun(marks, [metric for metric in study.metrics if metric in possible])

    systems = {
        name: [marked_run(run.prediction) for run in runs]
        for name, runs in treebank.systems.items()
    }
    corpus = treebank.lm_corpus
    lm_words = None if corpus is None else itertools.chain.from_iterable(read_corpus(corpus))
    return _Marked(word_groups(gold, train, lm_words), systems), treebank_attributes(train, gold)


def _pool(parts: Sequence[_Marked]) -> _Marked:
    """The test sets as one. A word is still known or unknown by its own treebank."""

    def pooled_run(runs: Sequence[MarkedRun]) -> MarkedRun:
        metrics = [m for m in runs[0].metrics if all(m in run.metrics for run in runs)]
        return MarkedRun(Marks.pooled([run.marks for run in runs]), metrics)

    return _Marked(
        {
            group: np.concatenate([part.groups[group] for part in parts])
            for group in parts[0].groups
            if all(group in part.groups for part in parts)
        },
        {
            name: list(map(pooled_run, zip(*(part.systems[name] for part in parts), strict=True)))
            for name in parts[0].systems
            if all(name in part.systems for part in parts)
        },
    )


def _compare(marked: _Marked, bootstrap: Bootstrap) -> dict[str, Any]:
    systems = {
        name: [f"{k} {name}" for k in range(len(its))] for name, its in marked.systems.items()
    }
    runs = {
        run: marks
        for name, its in marked.systems.items()
        for run, marks in zip(systems[name], its, strict=True)
    }
    compared = {"words": {group: int(mask.sum()) for group, mask in marked.groups.items()}}
    if not any(run.metrics for run in runs.values()):
        raise HierparseError("no system predicts what the study's `metrics` score")
    comparison = Comparison(runs, systems, marked.groups, bootstrap)
    return compared | {"comparisons": comparison.over_sentences(), "runs": comparison.over_runs()}


def _across(
    treebanks: dict[str, Any], metrics: Sequence[str], baseline: str, system: str
) -> dict[str, Any]:
    """Compares two systems with each treebank as one observation."""

    def mean(treebank: str, name: str, metric: str) -> float | None:
        scores = treebanks[treebank]["runs"]["systems"][name]["scores"]
        return scores[metric]["mean"] if metric in scores else None

    result: dict[str, Any] = {"baseline": baseline, "system": system, "scores": {}}
    for metric in metrics:
        pairs = [(mean(name, baseline, metric), mean(name, system, metric)) for name in treebanks]
        if differences := [b - a for a, b in pairs if a is not None and b is not None]:
            result["scores"][metric] = {
                "gain": statistics.mean(differences),
                "better": sum(difference > 0 for difference in differences),
                "treebanks": len(differences),
                "p": float(stats.wilcoxon(differences).pvalue) if any(differences) else None,
            }
    if len(treebanks) < _ENOUGH_TREEBANKS:
        return result
    points = [
        {
            "name": name,
            **its["attributes"],
            **gains(*(partial(mean, name, s) for s in (baseline, system))),
        }
        for name, its in treebanks.items()
    ]
    return result | correlate_points(points)


def _warnings(treebank: Treebank) -> list[str]:
    return [
        f"{treebank.name}, {name}, seed {run.seed}: {warning}"
        for name, runs in treebank.systems.items()
        for run in runs
        for model in run.models
        for warning in json.loads(model.with_name("metrics.json").read_bytes()).get("warnings", [])
    ]
