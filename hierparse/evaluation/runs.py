"""Compares systems over several training runs, such as those of different seeds."""

import itertools
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from hierparse.errors import needing_extra

Scores = Mapping[str, float | None]


def numbered(names: Sequence[str]) -> list[str]:
    """A name of its own for each run."""
    return [
        f"{name} #{names[: k + 1].count(name)}" if names.count(name) > 1 else name
        for k, name in enumerate(names)
    ]


def compare_runs(systems: Mapping[str, Sequence[Scores]]) -> dict[str, Any]:
    """Each system's mean and standard deviation, and Welch's t-test between every two."""
    values = {
        name: {
            m: [run[m] for run in runs] for m in runs[0] if all(r.get(m) is not None for r in runs)
        }
        for name, runs in systems.items()
    }
    return {
        "systems": {
            name: {"runs": len(systems[name]), "scores": {m: _summary(v) for m, v in own.items()}}
            for name, own in values.items()
        },
        "comparisons": [
            {
                "baseline": a,
                "system": b,
                "scores": {
                    m: _test(values[a][m], values[b][m]) for m in values[a] if m in values[b]
                },
            }
            for a, b in itertools.combinations(values, 2)
        ],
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
