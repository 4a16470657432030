"""How every plot looks and is saved. Text stays text: no `$` starts mathematics."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, rcsetup
from matplotlib.figure import Figure
from matplotlib.text import Text

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike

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
            _add_fallback_fonts(figure, path)
            with styled():
                figure.savefig(scratch, format=suffix[1:], dpi=150)


def _add_fallback_fonts(figure: Figure, path: PathLike) -> None:
    """A PNG or PDF holds its glyphs, so each character needs an installed font that has it."""
    texts = figure.findobj(Text)
    missing = {ord(c) for text in texts for c in text.get_text() if c.isprintable()}
    fonts = [font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name]
    families = []
    for font in sorted(
        fonts, key=lambda f: (f.name != "DejaVu Sans", "Sans" not in f.name, f.name)
    ):
        if missing and font.style == "normal" and font.name not in families:
            covered = missing & font_manager.get_font(font.fname).get_charmap().keys()
            families += [font.name] if covered else []
            missing -= covered
    if missing:
        raise InputError(path, None, f"no installed font has {chr(min(missing))!r}; write an .svg")
    for text in texts:
        text.set_fontfamily(families)
