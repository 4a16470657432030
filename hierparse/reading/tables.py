"""The rows of CSV, TSV and JSON Lines, as spreadsheets and programs save them."""

import csv
import itertools
import json
import logging
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hierparse.errors import FaultHandler, InputError
from hierparse.files.inputs import numbering_repeats
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, with_start

TABLE_FORMATS = ("csv", "tsv", "jsonl")

NumberedRows = Iterator[tuple[int, dict[str, Any]]]

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # a table of one column may have commas without quotes
_BAD_QUOTES = (
    f"a quoted cell is not closed, is over {MAX_LINE_CHARACTERS:,} characters, "
    "or holds a quotation mark that is not doubled"
)


def read_rows(
    lines: NumberedLines, source: str, kind: str, needed: str | None, on_fault: FaultHandler
) -> NumberedRows:
    """Each row that is not empty, with its first line. The lines must have their endings.

    The header is found by its `needed` column.
    """
    if kind == "jsonl":
        return _json_rows(lines, source, on_fault)
    return _delimited_rows(lines, source, needed, on_fault)


def find_column(columns: Iterable[str], wanted: str) -> str | None:
    """The one of this name, or else one that differs only in case and in the spaces around it."""
    similar = [name for name in columns if _folded(name) == _folded(wanted)]
    return wanted if wanted in similar else next(iter(similar), None)


def lacking(wanted: str | None, columns: Iterable[str]) -> str:
    listed = ", ".join(repr(name[:40]) for name in itertools.islice(filter(None, columns), 50))
    if wanted is None:
        return f"this is a table, so name its text with --text-column. Its columns are {listed}"
    return f"there is no column {wanted!r}, but only {listed}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()


def _json_rows(lines: NumberedLines, source: str, on_fault: FaultHandler) -> NumberedRows:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = f"this line is not JSON ({getattr(error, 'msg', 'it is too large')})"
            on_fault(InputError(source, number, f"{cause}; write one object on each line"))
            continue
        if not isinstance(row, dict):
            on_fault(InputError(source, number, "this is no object; write one on each line"))
        elif row:
            yield number, row


class _Row(NamedTuple):
    """One of the first rows, as it is with this delimiter."""

    last_line: int
    delimiter: str
    cells: list[str]

    @property
    def names(self) -> int:
        """How many cells are filled. The first need not be, as above the index of pandas."""
        return 1 + sum(bool(cell.strip()) for cell in self.cells[1:])

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each delimiter, as in prose."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


def _delimited_rows(
    lines: NumberedLines, source: str, needed: str | None, on_fault: FaultHandler
) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    start, lines = with_start(lines)
    if not any(line.strip() for _, line in start):
        return
    header = _find_header([line for _, line in start], source, needed)
    width, has_warned = len(header.cells), False
    names = numbering_repeats(
        _name(cell) or f"column {place}" for place, cell in enumerate(header.cells, start=1)
    )
    body = itertools.islice(lines, header.last_line, None)
    for number, cells in _records(body, source, header, on_fault):
        # Tables that were joined repeat their header.
        if not any(map(str.strip, cells)) or (cells == header.cells and width > 1):
            continue
        misfit = f"this row has {len(cells)} cells and the header has {width}"
        if any(map(str.strip, cells[width:])):
            advice = f"quote a text that holds {header.delimiter!r}"
            on_fault(InputError(source, number, f"{misfit}; {advice}"))
            continue
        if len(cells) < header.names and not has_warned:
            has_warned = True
            logging.getLogger("hierparse").warning(
                f"{source}:{number}: {misfit}. Short rows are read as ending in empty cells, "
                "so a text with a line break must be quoted."
            )
        yield number, dict(zip(names, [*cells, *[""] * width], strict=False))


def _name(cell: str) -> str:
    return cell.strip().strip('"')  # a quotation mark after a space does not quote


def _find_header(start: Sequence[str], source: str, needed: str | None) -> _Row:
    """The widest row that names the column and can be a header. What is above it is a title."""
    readings = [list(_rows_with(delimiter, start)) for delimiter in _DELIMITERS]
    headers = sorted(
        (row for rows in readings for row in _possible_headers(rows)),
        key=lambda row: (-row.names, row.last_line),
    )
    for row in headers:
        if needed is not None and find_column(map(_name, row.cells), needed):
            return row if len(row.cells) > 1 else row._replace(delimiter=_NO_DELIMITER)
    likeliest = next(iter(headers), _Row(1, "", []))
    raise InputError(source, likeliest.last_line, lacking(needed, map(_name, likeliest.cells)))


def _rows_with(delimiter: str, lines: Sequence[str]) -> Iterator[_Row]:
    reader = csv.reader(lines, delimiter=delimiter)
    with suppress(csv.Error):
        yield from (_Row(reader.line_num, delimiter, cells) for cells in reader if any(cells))


def _possible_headers(rows: list[_Row]) -> Iterator[_Row]:
    """Neither data, which stand under a row that is as full, nor a title that has commas in it."""
    for place, row in enumerate(rows):
        is_data = any(
            above.names >= row.names
            and len(above.cells) >= len(row.cells) > 1
            and above.is_spaced <= row.is_spaced
            for above in rows[:place]
        )
        below = rows[place + 1 : place + 4]
        has_cells_below = 2 * sum(len(later.cells) > 1 for later in below) >= len(below)
        if not is_data and (len(row.cells) == 1 or has_cells_below):
            yield row


def _records(
    lines: Iterator[tuple[int, str]], source: str, header: _Row, on_fault: FaultHandler
) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote the cells of TSV and programs do not, so there a quote may be text."""
    used: list[tuple[int, str]] = []
    put_back: deque[tuple[int, str]] = deque()

    def next_line() -> str | None:
        if numbered := put_back.popleft() if put_back else next(lines, None):
            used.append(numbered)
        return numbered[1] if numbered else None

    def has_all_cells(numbered: tuple[int, str]) -> bool:
        return numbered[1].count(header.delimiter) == len(header.cells) - 1 > 0

    may_be_unquoted = header.delimiter in ("\t", _NO_DELIMITER)
    dialect: Any = {"delimiter": header.delimiter, "skipinitialspace": header.is_spaced}
    while True:
        used.clear()
        try:
            cells = next(csv.reader(iter(next_line, None), strict=True, **dialect))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        (number, first), *later = used
        joins_rows = later and has_all_cells(used[0]) and any(map(has_all_cells, later))
        if cells is not None and not (may_be_unquoted and joins_rows):
            yield number, cells
            continue
        put_back.extendleft(reversed(later))
        if may_be_unquoted:
            yield number, first.rstrip("\r\n").split(header.delimiter)
        else:
            on_fault(InputError(source, number, _BAD_QUOTES))
