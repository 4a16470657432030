"""Compares systems on kinds of word, over the test set's sentences and over training runs."""

import itertools
import statistics
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hierparse.evaluation.metrics import WHOLE_FILE_METRICS
from hierparse.evaluation.runs import compare_runs
from hierparse.evaluation.scores import Marks
from hierparse.evaluation.significance import Bootstrap, error_reduction, interval, p_value

# Liu et al. ask whether the first kind of word gains more than the second.
CONTRASTS = {
    "unknown": "known",
    "unknown_in_lm": "unknown_not_in_lm",
    "polysemous": "monosemous",
}


class MarkedRun(NamedTuple):
    """One prediction's marks, and the metrics that it and the gold file are annotated for."""

    marks: Marks
    metrics: Sequence[str]


class _Estimate(NamedTuple):
    score: float
    resampled: np.ndarray

    def minus(self, other: "_Estimate") -> "_Estimate":
        return _Estimate(self.score - other.score, self.resampled - other.resampled)

    def as_gain(self) -> dict[str, Any]:
        p = p_value(self.score, self.resampled)
        return {"gain": self.score, "interval": interval(self.resampled), "p": p}


class Comparison:
    """Scores of named runs on `groups`, which are masks over the gold words.

    `systems` lists the runs of each system. A system's score is the mean of its runs, and all
    runs are scored on the same bootstrap samples.
    """

    def __init__(
        self,
        runs: Mapping[str, MarkedRun],
        systems: Mapping[str, Sequence[str]],
        groups: Mapping[str, np.ndarray],
        bootstrap: Bootstrap,
    ) -> None:
        self._runs, self._systems, self._groups = runs, systems, groups
        cells = [(run, g, m) for run in runs for g in groups for m in self._metrics([run], g)]
        counts = [runs[run].marks.by_sentence(m, groups[g]) for run, g, m in cells]
        self._resampled = dict(zip(cells, bootstrap.scores(counts).T, strict=True))
        self._scores = {(run, g, m): runs[run].marks.score(m, groups[g]) for run, g, m in cells}

    def scores_of(self, run: str) -> dict[str, dict[str, Any]]:
        """The run's `score` and its `interval`, by group and metric."""
        return {
            g: {
                m: {
                    "score": self._scores[run, g, m],
                    "interval": interval(self._resampled[run, g, m]),
                }
                for m in self._metrics([run], g)
            }
            for g in self._groups
        }

    def over_sentences(self) -> list[dict[str, Any]]:
        """Compares each system with every one before it, by the paired bootstrap."""
        return [self._pair(*pair) for pair in itertools.combinations(self._systems, 2)]

    def over_runs(self) -> dict[str, Any]:
        """Each system's mean and spread, and Welch's t-test between every two."""

        def scores(run: str) -> dict[str, dict[str, float | None]]:
            return {
                g: {m: self._scores[run, g, m] for m in self._metrics([run], g)}
                for g in self._groups
            }

        return compare_runs({name: list(map(scores, runs)) for name, runs in self._systems.items()})

    def _metrics(self, runs: Sequence[str], group: str) -> list[str]:
        """The metrics that all of these runs have."""
        first, *others = (self._runs[run].metrics for run in runs)
        shared = [metric for metric in first if all(metric in other for other in others)]
        return [metric for metric in shared if group == "all" or metric not in WHOLE_FILE_METRICS]

    def _mean(self, system: str, group: str, metric: str) -> _Estimate | None:
        cells = [(run, group, metric) for run in self._systems[system]]
        scores = [score for cell in cells if (score := self._scores[cell]) is not None]
        if len(scores) < len(cells):
            return None
        return _Estimate(statistics.mean(scores), np.mean([self._resampled[c] for c in cells], 0))

    def _pair(self, baseline: str, system: str) -> dict[str, Any]:
        runs = [*self._systems[baseline], *self._systems[system]]
        gains: dict[tuple[str, str], _Estimate] = {}
        groups: dict[str, dict[str, Any]] = {}
        for group in self._groups:
            groups[group] = dict.fromkeys(self._metrics(runs, group))
            for metric in groups[group]:
                before, after = (self._mean(name, group, metric) for name in (baseline, system))
                if before and after:
                    gains[group, metric] = gain = after.minus(before)
                    reduction = error_reduction(before.score, after.score)
                    groups[group][metric] = gain.as_gain() | {"error_reduction": reduction}
        contrasts = {
            group: {
                metric: gains[group, metric].minus(gains[other, metric]).as_gain()
                for metric in groups[group]
                if (group, metric) in gains and (other, metric) in gains
            }
            for group, other in CONTRASTS.items()
            if group in groups
        }
        return {"baseline": baseline, "system": system, "groups": groups, "contrasts": contrasts}
