"""What commands print."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from hierparse import files
from hierparse.writing.outputs import OUTPUT_FORMATS


def add_output_arguments(parser: ArgumentParser, group: Any) -> None:
    help_text = (
        "a file for CoNLL-U, or one named .xlsx, .parquet, .jsonl or .html (default: stdout)"
    )
    group.add_argument("-o", "--output", metavar="OUT", default="-", help=help_text)
    help_text = "the format, if the name does not say it; tokens is a tokenised sentence a line"
    parser.add_argument("--output-format", choices=OUTPUT_FORMATS, help=help_text)


def print_text(text: str) -> None:
    with files.open_output(files.STANDARD_STREAM) as stream:
        print(text, file=stream)


def print_json(data: Any) -> None:
    print_text(json.dumps(data, indent=2, ensure_ascii=False))


def warn_of_copies(path: str, columns: Sequence[str]) -> None:
    if columns:
        print(
            f"hierparse: {path} equals the gold file in every {', '.join(columns).upper()}, so "
            "that seems to be copied and not predicted. `hierparse evaluate GOLD -m MODEL` scores "
            "only what a model predicts.",
            file=sys.stderr,
        )


def table(rows: Sequence[Sequence[Any]]) -> str:
    """Names on the left and values on the right, with two decimals and - for None."""
    cells = [[cell(value) for value in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, widths)]) for name, *values in cells
    )


def cell(value: Any) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else str(value)
