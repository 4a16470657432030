"""An analysis as one self-contained HTML page."""

from collections.abc import Mapping
from typing import Any

from hierparse.evaluation.analysis import GROUPS
from hierparse.evaluation.metrics import SEGMENTATION_METRICS, WORD_METRICS
from hierparse.evaluation.report import plots
from hierparse.evaluation.report.plots import to_svg
from hierparse.writing.arc_diagram import lay_out
from hierparse.writing.templating import template


def render_page(analysis: Mapping[str, Any], title: str) -> str:
    systems = analysis["systems"]
    arcs = {name: system["arcs"] for name, system in systems.items() if "arcs" in system}
    tags = {
        name: system["tag_errors"] for name, system in systems.items() if "tag_errors" in system
    }
    arc_plots = [
        to_svg(plots.plot_arcs(arcs, kind, measure))
        for kind in ("length", "depth", "siblings")
        for measure in ("precision", "recall")
        if arcs
    ]
    mistagged = {name: errors["by_tag"] for name, errors in tags.items()}
    calibration = {name: s["reliability"] for name, s in systems.items() if s.get("reliability")}
    overall = [system["scores"]["all"] for system in systems.values()]
    is_retokenised = any(
        scores[m]["score"] < 100 for scores in overall for m in SEGMENTATION_METRICS if m in scores
    )
    return template("report.html", __package__).render(
        analysis,
        title=title,
        metrics=[m for m in WORD_METRICS if any(m in scores for scores in overall)],
        tree_metrics=[name for name, metric in WORD_METRICS.items() if "head" in metric.columns],
        segmentation=SEGMENTATION_METRICS if is_retokenised else (),
        group_names=GROUPS,
        arcs=arcs,
        tags=tags,
        arc_plots=arc_plots,
        tag_plot=to_svg(plots.plot_tag_errors(mistagged)) if any(mistagged.values()) else "",
        reliability_plot=to_svg(plots.plot_reliability(calibration)) if calibration else "",
        lay_out=lay_out,
    )
