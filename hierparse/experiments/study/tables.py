"""The tables of a study's report, and their Markdown and LaTeX."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hierparse.errors import needing_extra
from hierparse.evaluation.analysis import GROUPS
from hierparse.evaluation.attributes import ATTRIBUTES, GAINS

with needing_extra("report", "a study"):
    from tabulate import tabulate

Data = Mapping[str, Any]

_NOTHING = "-"
_CONTRAST_NAMES = {
    "unknown": "Unknown minus known",
    "unknown_in_lm": "Seen minus never seen",
    "polysemous": "Polysemous minus monosemous",
}
_MARKDOWN_MARKS = re.compile(r"[\\`*|<>\[\]~&$]|(?<![^\W_])_|_(?![^\W_])")


class Table(NamedTuple):
    """The first `labels` columns name a row, and the others hold its figures."""

    title: str
    note: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1

    def formatted(self, form: str) -> str:
        """`form` is one of tabulate's formats."""
        sides = ["left"] * self.labels + ["right"] * (len(self.header) - self.labels)
        return tabulate(self.rows, self.header, form, disable_numparse=True, colalign=sides)

    def as_markdown(self) -> str:
        header, *rows = (list(map(_escaped, row)) for row in (self.header, *self.rows))
        return self._replace(header=header, rows=rows).formatted("pipe") + "\n"


def as_markdown(report: Data) -> str:
    warnings = [f"**Warning:** {_escaped(warning)}\n" for warning in report["warnings"]]
    parts = (f"## {_escaped(t.title)}\n\n{t.note}\n\n{t.as_markdown()}" for t in tables_of(report))
    return "\n".join([*warnings, *parts])


def as_latex(report: Data) -> str:
    """A `tabular` for each table, for a document that uses booktabs."""
    comments = [f"% Warning: {' '.join(warning.split())}\n" for warning in report["warnings"]]
    parts = (
        f"% {' '.join(table.title.split())}. {table.note}\n{table.formatted('latex_booktabs')}\n"
        for table in tables_of(report)
    )
    return "\n".join([*comments, *parts])


def _escaped(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def tables_of(report: Data) -> list[Table]:
    treebanks = report["treebanks"]
    name, whole = ("all treebanks", report["pooled"]) if "pooled" in report else ("", None)
    if len(treebanks) == 1:
        ((name, whole),) = treebanks.items()
    tables = [scores_table(report), gains_table(report)]
    if whole is not None:
        tables += [kinds_table(whole, report["metrics"], name)]
        for number in range(len(whole["comparisons"])):
            tables += [kinds_gains_table(whole, number, report["metrics"], name)]
    tables += [across_table(report)]
    tables += [correlations_table(a) for a in report.get("across_treebanks", ()) if "points" in a]
    return [table for table in tables if table.rows]


def scores_table(report: Data) -> Table:
    metrics = _scored(report["treebanks"].values(), report["metrics"])
    cells = [(metric, group) for metric in metrics for group in ("all", "known", "unknown")]
    rows = [
        [treebank, name, *(_mean(system["groups"][group].get(metric)) for metric, group in cells)]
        for treebank, its in report["treebanks"].items()
        for name, system in its["runs"]["systems"].items()
    ]
    note = (
        "Scores on the test set's gold words. With several seeds, each is their mean ± their "
        "standard deviation. A word is known if the training file has its form."
        + " Attachment scores leave out punctuation." * report["ignore_punctuation"]
        + " Relations are compared with their subtypes." * report["subtypes"]
    )
    header = [metric if group == "all" else group for metric, group in cells]
    return Table("Scores", note, ["treebank", "system", *header], rows, labels=2)


def gains_table(report: Data) -> Table:
    metrics = _scored(report["treebanks"].values(), report["metrics"])
    has_seeds = any(map(_has_seeds, report["treebanks"].values()))
    rows = [
        [treebank, _pair_name(pair), *_gain_cells(its, number, "all", metrics, has_seeds)]
        for treebank, its in report["treebanks"].items()
        for number, pair in enumerate(its["comparisons"])
    ]
    header = ["treebank", "systems", *_gain_header(metrics, has_seeds)]
    return Table("Gains", _gain_note(report["bootstrap"], has_seeds), header, rows, labels=2)


def kinds_table(scored: Data, metrics: Sequence[str], name: str) -> Table:
    systems = scored["runs"]["systems"]
    cells = [(metric, system) for metric in _scored([scored], metrics) for system in systems]
    rows = [
        [
            GROUPS[group],
            f"{words:,}",
            *(_mean(systems[s]["groups"][group].get(m)) for m, s in cells),
        ]
        for group, words in scored["words"].items()
    ]
    note = "A known word is polysemous if it has several UPOS in the training file."
    header = ["kind of word", "words", *(f"{metric}, {system}" for metric, system in cells)]
    return Table(f"Kinds of word in {name}", note, header, rows)


def kinds_gains_table(scored: Data, number: int, metrics: Sequence[str], name: str) -> Table:
    """`number` chooses one of the comparisons."""
    metrics, pair = _scored([scored], metrics), scored["comparisons"][number]
    has_seeds = _has_seeds(scored)
    rows = [
        [GROUPS[group], *_gain_cells(scored, number, group, metrics, has_seeds)]
        for group in scored["words"]
    ]
    rows += (
        [_CONTRAST_NAMES[group]]
        + [cell for metric in metrics for cell in _gain(its.get(metric), None, has_seeds)]
        for group, its in pair["contrasts"].items()
    )
    note = "The last rows test whether one kind of word gains more than another."
    header = ["kind of word", *_gain_header(metrics, has_seeds)]
    return Table(f"Gains by kind of word in {name}: {_pair_name(pair)}", note, header, rows)


def across_table(report: Data) -> Table:
    rows = [
        [
            _pair_name(pair),
            metric,
            f"{its['gain']:+.2f}",
            f"{its['better']} of {its['treebanks']}",
            _p(its["p"]),
        ]
        for pair in report.get("across_treebanks", ())
        for metric, its in pair["scores"].items()
    ]
    note = "Each treebank counts once. The p-value is that of Wilcoxon's signed-rank test."
    header = ["systems", "metric", "mean gain", "treebanks that gain", "p"]
    return Table("Across treebanks", note, header, rows, labels=2)


def correlations_table(pair: Data) -> Table:
    def cell(found: Data | None) -> str:
        if found is None:
            return _NOTHING
        return " / ".join(
            f"{found[k]:.2f} ({_p(found[f'{k}_p'])})" for k in ("pearson", "spearman")
        )

    rows = [
        [ATTRIBUTES[attribute], *(cell(by_gain[gain]) for gain in GAINS)]
        for attribute, by_gain in pair["correlations"].items()
    ]
    note = "Pearson's and Spearman's coefficients across the treebanks, each with its p-value."
    return Table(f"Correlations: {_pair_name(pair)}", note, ["attribute", *GAINS.values()], rows)


def _scored(treebanks: Iterable[Data], metrics: Sequence[str]) -> list[str]:
    """The metrics that some system has."""
    systems = [system for its in treebanks for system in its["runs"]["systems"].values()]
    return [metric for metric in metrics if any(metric in system["scores"] for system in systems)]


def _has_seeds(scored: Data) -> bool:
    return any(system["runs"] > 1 for system in scored["runs"]["systems"].values())


def _gain_header(metrics: Sequence[str], has_seeds: bool) -> list[str]:
    figures = ["errors gone (%)", "p", *["p over seeds"] * has_seeds]
    return [name for metric in metrics for name in (f"{metric} gain", *figures)]


def _gain_note(bootstrap: Data, has_seeds: bool) -> str:
    return (
        f"p is from a paired bootstrap with {bootstrap['samples']:,} samples of the test "
        "sentences, and covers the luck of the test set."
        + " p over seeds is from Welch's t-test, and covers the luck of training."
        * has_seeds
    )


def _gain_cells(
    scored: Data, number: int, group: str, metrics: Sequence[str], has_seeds: bool
) -> Iterator[str]:
    gains, over_seeds = (its["comparisons"][number]["groups"] for its in (scored, scored["runs"]))
    for metric in metrics:
        yield from _gain(gains[group].get(metric), over_seeds[group].get(metric), has_seeds)


def _gain(gain: Data | None, over_seeds: Data | None, has_seeds: bool) -> list[str]:
    cells = [_NOTHING] * 3
    if gain is not None:
        reduction = gain.get("error_reduction")
        errors_gone = _NOTHING if reduction is None else f"{reduction:.1f}"
        cells = [f"{gain['gain']:+.2f}", errors_gone, _p(gain["p"])]
    return cells + [_p(None if over_seeds is None else over_seeds["p"])] * has_seeds


def _mean(score: Data | None) -> str:
    if score is None:
        return _NOTHING
    spread = "" if score["deviation"] is None else f" ± {score['deviation']:.2f}"
    return f"{score['mean']:.2f}{spread}"


def _p(value: float | None) -> str:
    if value is None:
        return _NOTHING
    return f"{value:.2g}" if value >= 1e-4 else f"{value:.0e}"


def _pair_name(pair: Data) -> str:
    return f"{pair['system']} against {pair['baseline']}"
