"""Everything in `hierparse report`, as plain data."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from hierparse.errors import HierparseError
from hierparse.evaluation.breakdowns import describe_arcs, precision_and_recall, tag_errors
from hierparse.evaluation.marks import Marks, mark
from hierparse.evaluation.metrics import SCORED_COLUMNS, metrics_for
from hierparse.evaluation.reliability import reliability
from hierparse.evaluation.significance import Bootstrap, error_reduction, interval, p_value
from hierparse.evaluation.word_groups import word_groups
from hierparse.treebank.sentence import BLANK, Sentence
from hierparse.treebank.trees import written_heads


def analyse(
    gold: Sequence[Sentence],
    systems: Mapping[str, Sequence[Sentence]],
    train: Sequence[Sentence],
    lm_words: Iterable[str] | None = None,
    bootstrap: Bootstrap = Bootstrap(),
    worst: int = 5,
) -> dict[str, Any]:
    """Score the named predictions, and compare each with every one before it.

    A system is scored only on what both it and the gold data annotate.
    """
    if not gold or not systems:
        raise HierparseError("a report needs gold sentences and at least one prediction")
    marks = {name: mark(gold, predicted) for name, predicted in systems.items()}
    groups = word_groups(gold, train, lm_words)
    in_gold = _annotated_metrics(gold)
    metrics = {n: [m for m in _annotated_metrics(s) if m in in_gold] for n, s in systems.items()}
    cells = [(name, group, m) for name in systems for group in groups for m in metrics[name]]
    if not cells:
        raise HierparseError("no column is annotated both in the gold file and in a prediction")
    counts = [marks[name].by_sentence(metric, groups[group]) for name, group, metric in cells]
    resampled = dict(zip(cells, bootstrap.scores(counts).T, strict=True))
    scores = {(n, group, m): marks[n].score(m, groups[group]) for n, group, m in cells}

    def score(*cell: Any) -> dict[str, Any]:
        return {"score": scores[cell], "interval": interval(resampled[cell])}

    def difference(baseline: str, system: str, group: str, metric: str) -> dict[str, Any] | None:
        before, after = scores[baseline, group, metric], scores[system, group, metric]
        if before is None or after is None:
            return None
        gains = resampled[system, group, metric] - resampled[baseline, group, metric]
        return {
            "gain": after - before,
            "interval": interval(gains),
            "error_reduction": error_reduction(before, after),
            "p": p_value(after - before, gains),
        }

    gold_arcs = describe_arcs(gold) if "LAS" in in_gold else {}
    results: dict[str, dict[str, Any]] = {}
    for name, predicted in systems.items():
        results[name] = {
            "scores": {g: {m: score(name, g, m) for m in metrics[name]} for g in groups}
        }
        if "UPOS" in metrics[name]:
            results[name]["tag_errors"] = tag_errors(gold, predicted)
        if "LAS" in metrics[name]:
            results[name]["arcs"] = {
                kind: precision_and_recall(gold_arcs[kind], bins, marks[name].earned["LAS"])
                for kind, bins in describe_arcs(predicted).items()
            }
            results[name]["reliability"] = reliability(gold, predicted)
            results[name]["worst"] = _worst_sentences(gold, predicted, marks[name], worst)
    comparisons = [
        {
            "baseline": a,
            "system": b,
            "groups": {
                group: {m: difference(a, b, group, m) for m in metrics[a] if m in metrics[b]}
                for group in groups
            },
        }
        for a, b in itertools.combinations(systems, 2)
    ]
    return {
        "sentences": len(gold),
        "words": {group: int(mask.sum()) for group, mask in groups.items()},
        "bootstrap": {"samples": bootstrap.samples, "seed": bootstrap.seed},
        "systems": results,
        "comparisons": comparisons,
    }


def _annotated_metrics(sentences: Sequence[Sentence]) -> list[str]:
    return metrics_for(
        {c for c in SCORED_COLUMNS if any(set(s.column(c)) - {BLANK} for s in sentences)}
    )


def _worst_sentences(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], marks: Marks, count: int
) -> list[dict[str, Any]]:
    """Those with the most words wrong by LAS, and of those the shortest."""
    earned, possible = marks.by_sentence("LAS")
    errors = possible - earned

    def tree(sentence: Sentence) -> dict[str, list[Any]]:
        columns = {name: sentence.column(name) for name in ("upos", "deprel")}
        return {"head": written_heads(sentence), **columns}

    return [
        {
            "line": gold[index].line,
            "errors": int(errors[index]),
            "words": gold[index].column("form"),
            "wrong": (marks.earned["LAS"][marks.sentence == index] == 0).tolist(),
            "gold": tree(gold[index]),
            "predicted": tree(predicted[index]),
        }
        for index in np.lexsort((possible, -errors))[:count]
        if errors[index] > 0
    ]
