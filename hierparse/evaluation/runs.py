"""Compares systems over several training runs, such as those of different seeds."""

import itertools
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from hierparse.errors import needing_extra

# One run's scores, by group of words and metric.
Scores = Mapping[str, Mapping[str, float | None]]


def numbered(names: Sequence[str]) -> list[str]:
    """A name of its own for each run."""
    return [
        f"{name} #{names[: k + 1].count(name)}" if names.count(name) > 1 else name
        for k, name in enumerate(names)
    ]


def compare_runs(systems: Mapping[str, Sequence[Scores]]) -> dict[str, Any]:
    """Each system's mean and standard deviation, and Welch's t-test between every two.

    `groups` has them for each kind of word, and `scores` for all words.
    """
    values = {name: _by_metric(runs) for name, runs in systems.items()}
    summaries = {
        name: {group: {m: _summary(v) for m, v in own.items()} for group, own in groups.items()}
        for name, groups in values.items()
    }
    tests = {
        (a, b): {
            group: {
                m: _test(v, values[b][group][m]) for m, v in own.items() if m in values[b][group]
            }
            for group, own in values[a].items()
        }
        for a, b in itertools.combinations(values, 2)
    }
    return {
        "systems": {
            name: {"runs": len(systems[name]), "scores": groups["all"], "groups": groups}
            for name, groups in summaries.items()
        },
        "comparisons": [
            {"baseline": a, "system": b, "scores": groups["all"], "groups": groups}
            for (a, b), groups in tests.items()
        ],
    }


def _by_metric(runs: Sequence[Scores]) -> dict[str, dict[str, list[Any]]]:
    """The runs' scores by group and metric, where every run has one."""
    return {
        group: {
            metric: [run[group][metric] for run in runs]
            for metric in scores
            if all(run[group].get(metric) is not None for run in runs)
        }
        for group, scores in runs[0].items()
    }


def _summary(scores: Sequence[Any]) -> dict[str, float | None]:
    deviation = statistics.stdev(scores) if len(scores) > 1 else None
    return {"mean": statistics.mean(scores), "deviation": deviation}


def _test(before: Sequence[Any], after: Sequence[Any]) -> dict[str, float | None]:
    """It takes two runs of each, and some spread, to say anything about chance."""
    with needing_extra("report", "comparing runs"):
        from scipy import stats

    p = None
    if min(len(before), len(after)) > 1 and max(len(set(before)), len(set(after))) > 1:
        moments = ((statistics.mean(s), statistics.stdev(s), len(s)) for s in (before, after))
        p = float(stats.ttest_ind_from_stats(*itertools.chain(*moments), equal_var=False).pvalue)
    return {"gain": statistics.mean(after) - statistics.mean(before), "p": p}
