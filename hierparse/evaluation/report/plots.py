"""The plots, each drawn from the plain data of an analysis. No `$` in a text starts mathematics."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from hierparse import files
from hierparse.errors import InputError, needing_extra
from hierparse.evaluation.attributes import ATTRIBUTES, GAINS
from hierparse.evaluation.breakdowns import BINS
from hierparse.files import PathLike

with needing_extra("report", "plotting"):
    import matplotlib
    from matplotlib import font_manager, rcsetup
    from matplotlib.figure import Figure
    from matplotlib.text import Text

PLOT_FORMATS = (".svg", ".png", ".pdf")
# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]

_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",  # the browser then finds a font for any script, and shapes it
    "svg.hashsalt": "hierparse",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}

_AXIS_NAMES = {"length": "arc length", "depth": "distance to the root", "siblings": "siblings"}
_MARKERS = "os^Dv<>"
_PANEL = (4.2, 2.9)


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE):
        yield


def require_plot_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in PLOT_FORMATS:
        raise InputError(path, None, f"a plot's name must end in one of {', '.join(PLOT_FORMATS)}")


def to_svg(figure: Figure) -> str:
    """An `<svg>` element."""
    stream = io.StringIO()
    with styled(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(
            stream, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return "<svg" + stream.getvalue().partition("<svg")[2]


def save_figure(figure: Figure, path: PathLike) -> None:
    require_plot_name(path)
    suffix = Path(path).suffix.lower()
    with files.replacing(path) as scratch:
        if suffix == ".svg":
            scratch.write_text(to_svg(figure), encoding="utf-8")
        else:
            _save_with_glyphs(figure, scratch, path)


def _save_with_glyphs(figure: Figure, scratch: Path, path: PathLike) -> None:
    """A PNG or PDF holds its glyphs. matplotlib takes each from the first font that has it."""
    fonts = font_manager.fontManager.ttflist
    names = {f.name for f in fonts if (f.style, f.weight) == ("normal", 400)}
    families = sorted(
        (name for name in names if "Last Resort" not in name),
        key=lambda name: (name != "DejaVu Sans", "Sans" not in name, name),
    )
    for text in figure.findobj(Text):
        text.set_fontfamily(families)
    with styled(), warnings.catch_warnings():
        # Codes below 32 are control characters, such as a tab, which no font needs to have.
        warnings.filterwarnings("error", r"Glyph (?!([12]?\d|3[01]) ).* missing")
        try:
            figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)
        except UserWarning as missing:
            character = chr(int(str(missing).split()[1]))
            cause = f"no installed font has {character!r}; write an .svg"
            raise InputError(path, None, cause) from missing


@styled()
def plot_arcs(systems: Mapping[str, Any], kind: str, measure: str) -> Figure:
    """Figure 5. `systems` maps a name to its `arcs`; `measure` is precision or recall."""
    figure = Figure(_PANEL)
    axes = figure.subplots(subplot_kw={"xlabel": _AXIS_NAMES[kind], "ylabel": f"{measure} (%)"})
    lines = []
    for number, arcs in enumerate(systems.values()):
        values = [arcs[kind].get(name, {}).get(measure) for name in BINS[kind]]
        lines += axes.plot(np.array(values, dtype=float), marker=_marker(number), markersize=4)
    axes.set_xticks(range(len(BINS[kind])), BINS[kind])
    axes.legend(lines, list(systems))
    return figure


@styled()
def plot_tag_errors(systems: Mapping[str, Mapping[str, int]]) -> Figure:
    """Figure 6. `systems` maps a name to its error counts by gold tag."""
    totals = sum(map(Counter, systems.values()), Counter[str]())
    tags = [tag for tag, _ in totals.most_common(20)]
    figure = Figure((_PANEL[0], 1 + 0.1 * (1 + len(systems)) * max(len(tags), 3)))
    axes = figure.subplots(subplot_kw={"xlabel": "words with this gold UPOS that were mistagged"})
    rows, height = np.arange(len(tags)), 0.8 / len(systems)
    bars = [
        axes.barh(rows + number * height, [errors.get(tag, 0) for tag in tags], height)
        for number, errors in enumerate(systems.values())
    ]
    axes.set_yticks(rows + 0.4 - height / 2, tags)
    axes.invert_yaxis()
    axes.legend(bars, list(systems), loc="lower right")
    return figure


@styled()
def plot_reliability(systems: Mapping[str, Any]) -> Figure:
    """`systems` maps a name to its `reliability`. A point's area follows its number of words."""
    figure = Figure((_PANEL[0], _PANEL[0]))
    axes = figure.subplots(subplot_kw={"xlabel": "confidence (%)", "ylabel": "words right (%)"})
    axes.plot([0, 100], [0, 100], color="#9aa3b0", linewidth=1, linestyle="--")
    lines = []
    for found in systems.values():
        keys = ("confidence", "accuracy", "words")
        xs, ys, words = (np.array([row[key] for row in found["bins"]]) for key in keys)
        lines += axes.plot(xs, ys)
        axes.scatter(xs, ys, 4 + 300 * words / words.sum(), color=lines[-1].get_color())
    axes.legend(lines, [f"{name}: error {found['error']:.2f}" for name, found in systems.items()])
    return figure


@styled()
def plot_correlations(result: Mapping[str, Any]) -> Figure:
    """Figure 4, with the coefficients of Table 2 over each panel."""
    figure, points = Figure((12, 9)), result["points"]
    grid = figure.subplots(len(GAINS), len(ATTRIBUTES), sharex="col", sharey="row")
    for row, (gain, gain_label) in zip(grid, GAINS.items(), strict=True):
        row[0].set_ylabel(gain_label)
        for axes, (attribute, label) in zip(row, ATTRIBUTES.items(), strict=True):
            marks = [
                axes.scatter(*np.array([point[attribute], point[gain]], float), **_point_style(k))
                for k, point in enumerate(points)
            ]
            found = result["correlations"][attribute][gain]
            title = (
                "Pearson {pearson:.2f}, Spearman {spearman:.2f}".format(**found) if found else "-"
            )
            axes.set_title(title, fontsize=8)
            axes.set_xlabel(label)
            axes.label_outer()
    names = [point["name"] for point in points]
    figure.legend(marks, names, loc="outside lower center", ncols=min(len(names), 6))
    return figure


@styled()
def plot_word_map(result: Mapping[str, Any]) -> Figure:
    """Figure 7."""
    figure, points = Figure((7, 5.5)), result["points"]
    axes = figure.subplots()
    tags = [tag for tag, _ in Counter(point["upos"] for point in points).most_common()]
    groups = []
    for number, tag in enumerate(tags):
        xs, ys = zip(*((p["x"], p["y"]) for p in points if p["upos"] == tag), strict=True)
        groups.append(axes.scatter(xs, ys, s=9, alpha=0.7, linewidths=0, **_point_style(number)))
    for point in points:
        if point["prototype"]:
            place, colour = (
                (point["x"], point["y"]),
                _point_style(tags.index(point["upos"]))["color"],
            )
            axes.scatter(*place, s=150, marker="*", color=colour, edgecolors="black")
            box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
            axes.annotate(
                point["word"], place, (6, 6), textcoords="offset points", bbox=box, size=11
            )
    axes.set_axis_off()
    figure.legend(groups, tags, loc="outside right center", markerscale=2)
    return figure


@styled()
def plot_learning_curves(curves: Mapping[str, list[dict[str, Any]]]) -> Figure:
    """Figure 8. `curves` maps a name to its points, each with `percent`, `UPOS` and `LAS`."""
    figure = Figure((2 * _PANEL[0], _PANEL[1]))
    percents = sorted({point["percent"] for points in curves.values() for point in points})
    for axes, metric in zip(figure.subplots(1, 2), ("UPOS", "LAS"), strict=True):
        lines = []
        for number, points in enumerate(curves.values()):
            xs, ys = ([point[key] for point in points] for key in ("percent", metric))
            lines += axes.semilogx(xs, np.array(ys, dtype=float), marker=_marker(number))
        axes.set_xticks(percents, [f"{percent:g}" for percent in percents])
        axes.minorticks_off()
        axes.set(xlabel="share of the training set (%)", ylabel=metric)
        axes.legend(lines, list(curves))
    return figure


def _marker(number: int) -> str:
    return _MARKERS[number % len(_MARKERS)]


def _point_style(number: int) -> dict[str, Any]:
    rounds, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "marker": _marker(rounds)}
