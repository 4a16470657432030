"""Everything in `hierparse report`, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from hierparse.errors import HierparseError
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.attributes import polysemous_forms
from hierparse.evaluation.breakdowns import (
    describe_arcs,
    precision_and_recall,
    reliability,
    tag_errors,
    worst_sentences,
)
from hierparse.evaluation.comparison import Comparison, MarkedRun
from hierparse.evaluation.metrics import (
    SCORED_COLUMNS,
    SEGMENTATION_METRICS,
    metrics_for,
)
from hierparse.evaluation.scores import copied_columns, forms_in, mark, vocabulary
from hierparse.evaluation.significance import Bootstrap
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

# The kinds of word that Liu et al. score apart (Tables 3, 4 and 6).
GROUPS = {
    "all": "All words",
    "known": "Known",
    "unknown": "Unknown",
    "unknown_in_lm": "Unknown, seen by the biLM",
    "unknown_not_in_lm": "Unknown, never seen",
    "polysemous": "Polysemous",
    "monosemous": "Monosemous",
}


def analyse(
    gold: Sequence[Sentence],
    systems: Mapping[str, Sequence[Sentence]],
    train: Sequence[Sentence],
    lm_words: Iterable[str] | None = None,
    bootstrap: Bootstrap = Bootstrap(),
    worst: int = 5,
    subtypes: bool = False,
    runs_of: Sequence[str] = (),
) -> dict[str, Any]:
    """Score the named predictions, and compare each with every one before it.

    A system is scored only on what both it and the gold data annotate. Each may have its own
    tokenisation: groups of words and bootstrap samples are those of the gold file. With `subtypes`,
    relations are compared whole. `runs_of` names the system that each prediction is a run of. If
    any has several, it is the systems that are compared, by the means of their runs.
    """
    if not gold or not systems:
        raise HierparseError("a report needs gold sentences and at least one prediction")
    alignments = {name: Alignment(gold, predicted) for name, predicted in systems.items()}
    marks = {name: mark(a, subtypes=subtypes) for name, a in alignments.items()}
    groups = word_groups(gold, train, lm_words)
    in_gold = annotated_columns(gold)
    annotated = {name: metrics_for(in_gold & annotated_columns(s)) for name, s in systems.items()}
    is_retokenised = any(m.score(s) != 100 for m in marks.values() for s in SEGMENTATION_METRICS)
    if not is_retokenised and not any(annotated.values()):
        raise HierparseError("no column is annotated both in the gold file and in a prediction")

    runs_by_system: dict[str, list[str]] = {}
    for name, system in zip(systems, runs_of or systems, strict=True):
        runs_by_system.setdefault(system, []).append(name)
    runs = {n: MarkedRun(marks[n], [*SEGMENTATION_METRICS, *annotated[n]]) for n in systems}
    comparison = Comparison(runs, runs_by_system, groups, bootstrap)

    gold_arcs = describe_arcs(gold, subtypes) if "head" in in_gold else {}
    results: dict[str, dict[str, Any]] = {}
    for name, predicted in systems.items():
        results[name] = {
            "scores": comparison.scores_of(name),
            "copied": copied_columns(gold, predicted),
        }
        if "UPOS" in annotated[name]:
            results[name]["tag_errors"] = tag_errors(gold, predicted)
        if "LAS" in annotated[name]:
            is_right = marks[name].earned["LAS"] > 0
            predicted_is_right = alignments[name].on_predicted_words(is_right)
            results[name]["arcs"] = {
                kind: precision_and_recall(gold_arcs[kind], bins, is_right, predicted_is_right)
                for kind, bins in describe_arcs(predicted, subtypes).items()
            }
            results[name]["reliability"] = reliability(gold, predicted)
            results[name]["worst"] = worst_sentences(alignments[name], is_right, worst)
    return {
        "sentences": len(gold),
        "words": {group: int(mask.sum()) for group, mask in groups.items()},
        "bootstrap": {"samples": bootstrap.samples, "seed": bootstrap.seed},
        "subtypes": subtypes,
        "systems": results,
        "comparisons": comparison.over_sentences(),
        **({"runs": comparison.over_runs()} if len(runs_by_system) < len(systems) else {}),
    }


def annotated_columns(sentences: Sequence[Sentence]) -> set[str]:
    return {c for c in SCORED_COLUMNS if any(set(s.column(c)) - {BLANK} for s in sentences)}


def word_groups(
    gold: Sequence[Sentence], train: Sequence[Sentence], lm_words: Iterable[str] | None = None
) -> dict[str, np.ndarray]:
    """A mask over the gold words for each group. Polysemous and monosemous divide the known ones.

    `lm_words` is streamed, so it can be a whole corpus.
    """
    known = forms_in(gold, vocabulary(train))
    groups = {"all": np.ones_like(known), "known": known, "unknown": ~known}
    if lm_words is not None:
        # A biLM reads the plain view, whichever spelling its corpus has.
        in_corpus = set(map(plain, vocabulary(gold))).intersection(map(plain, lm_words))
        seen = forms_in(gold, {form for form in vocabulary(gold) if plain(form) in in_corpus})
        groups |= {"unknown_in_lm": ~known & seen, "unknown_not_in_lm": ~known & ~seen}
    polysemous = forms_in(gold, polysemous_forms(train))
    return groups | {"polysemous": polysemous, "monosemous": known & ~polysemous}
