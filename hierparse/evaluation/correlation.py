"""Which attribute of a treebank goes with a system's gain (Liu et al., Table 2 and Figure 4)."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hierparse.errors import HierparseError, needing_extra
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.attributes import ATTRIBUTES, GAINS, treebank_attributes
from hierparse.evaluation.scores import mark
from hierparse.evaluation.significance import error_reduction
from hierparse.treebank.sentence import Sentence

with needing_extra("report", "a correlation"):
    from scipy import stats

# Gives the score for a metric's name.
ScoreOf = Callable[[str], float | None]


class Trial(NamedTuple):
    """Two systems' predictions for one treebank's test set."""

    name: str
    train: Sequence[Sentence]
    gold: Sequence[Sentence]
    baseline: Sequence[Sentence]
    system: Sequence[Sentence]


def correlate(trials: Sequence[Trial]) -> dict[str, Any]:
    """Each trial's attributes and gains as `points`, and their `correlations`.

    A correlation is None where fewer than three points have both values, or one never varies.
    Each coefficient has its two-sided p-value.
    """
    if len(trials) < 3:
        raise HierparseError(f"a correlation needs at least 3 treebanks, not {len(trials)}")
    return correlate_points([_point(trial) for trial in trials])


def correlate_points(points: list[dict[str, Any]]) -> dict[str, Any]:
    """Each point has a treebank's `name`, its attributes and its `gains`."""
    correlations = {a: {gain: _correlation(points, a, gain) for gain in GAINS} for a in ATTRIBUTES}
    return {"points": points, "correlations": correlations}


def gains(score_of_baseline: ScoreOf, score_of_system: ScoreOf) -> dict[str, float | None]:
    """A value for each of `GAINS`."""
    found = {}
    for metric in ("UPOS", "LAS"):
        before, after = score_of_baseline(metric), score_of_system(metric)
        found[f"{metric}_gain"] = None if before is None or after is None else after - before
        found[f"{metric}_error_reduction"] = error_reduction(before, after)
    return found


def _point(trial: Trial) -> dict[str, Any]:
    baseline, system = (mark(Alignment(trial.gold, s)) for s in (trial.baseline, trial.system))
    attributes = treebank_attributes(trial.train, trial.gold)
    return {"name": trial.name, **attributes, **gains(baseline.score, system.score)}


def _correlation(points: list[dict[str, Any]], first: str, second: str) -> dict[str, float] | None:
    complete = [point for point in points if None not in (point[first], point[second])]
    xs, ys = ([point[key] for point in complete] for key in (first, second))
    if len(complete) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        return None
    pearson, spearman = stats.pearsonr(xs, ys), stats.spearmanr(xs, ys)
    return {
        "pearson": float(pearson[0]),
        "spearman": float(spearman[0]),
        "pearson_p": float(pearson[1]),
        "spearman_p": float(spearman[1]),
    }
