"""The rows of CSV, TSV and JSON Lines, as spreadsheets and programs save them."""

import csv
import itertools
import json
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from hierparse.errors import FaultHandler, InputError
from hierparse.files.inputs import numbering_repeats
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, with_start

TABLE_FORMATS = ("csv", "tsv", "jsonl")

NumberedRows = Iterator[tuple[int, dict[str, Any]]]

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # a table of one column may have commas without quotes


def read_rows(
    lines: NumberedLines, source: str, kind: str, needed: str | None, on_fault: FaultHandler
) -> NumberedRows:
    """Each row that is not empty, with its first line. The lines must have their endings.

    The header is the first row that names the `needed` column.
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


def _delimited_rows(
    lines: NumberedLines, source: str, needed: str | None, on_fault: FaultHandler
) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    start, lines = with_start(lines)
    if not any(line.strip() for _, line in start):
        return
    last, delimiter, header = _find_header([line for _, line in start], source, needed)
    names = numbering_repeats(name.strip() or f"column {k}" for k, name in enumerate(header, 1))
    body = itertools.islice(lines, last, None)
    for number, cells in _records(body, source, delimiter, len(header)):
        if any(map(str.strip, cells[len(header) :])):
            cause = f"this row has {len(cells)} cells and the header has {len(header)}"
            on_fault(InputError(source, number, f"{cause}; quote a text that holds {delimiter!r}"))
        # Tables that were joined repeat their header.
        elif any(map(str.strip, cells)) and (cells != header or len(header) == 1):
            yield (
                number,
                dict(zip(names, itertools.chain(cells, itertools.repeat("")), strict=False)),
            )


def _find_header(
    start: Sequence[str], source: str, needed: str | None
) -> tuple[int, str, list[str]]:
    """Its last line, its delimiter and its cells. What stands above it is a title."""
    rows = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                rows.append((reader.line_num, delimiter, cells))
    rows.sort(key=lambda row: (row[0], -len(row[2])))
    filled = sorted({line for line, _, cells in rows if any(cells)})
    named = [row for row in rows if needed is not None and find_column(row[2], needed)]
    if not named:
        line, _, cells = _likeliest_header(rows)
        raise InputError(source, line, lacking(needed, map(str.strip, cells)))
    line, delimiter, cells = named[0]
    if sum(map(bool, cells)) == 1:  # it may be a title that is the column's name
        following = [row for row in named if row[0] in filled[filled.index(line) + 1 :][:1]]
        if following and sum(map(bool, following[0][2])) > 1:
            return following[0]
    return line, delimiter if len(cells) > 1 else _NO_DELIMITER, cells


def _likeliest_header(rows: list[tuple[int, str, list[str]]]) -> tuple[int, str, list[str]]:
    """The first row with several names that is as wide as the row after it."""
    for delimiter in sorted(
        _DELIMITERS, key=lambda d: -sum(r[1] == d and len(r[2]) > 1 for r in rows)
    ):
        filled = [row for row in rows if row[1] == delimiter and any(row[2])]
        for row, following in itertools.zip_longest(filled, filled[1:]):
            if sum(map(bool, row[2])) > 1 and len(row[2]) == len((following or row)[2]):
                return row
    return next((row for row in rows if any(row[2])), (1, "", []))


def _records(
    lines: Iterator[tuple[int, str]], source: str, delimiter: str, width: int
) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote the cells of TSV and programs do not, so there a quote may be text."""
    used: list[tuple[int, str]] = []
    put_back: deque[tuple[int, str]] = deque()

    def next_line() -> str | None:
        if numbered := put_back.popleft() if put_back else next(lines, None):
            used.append(numbered)
        return numbered[1] if numbered else None

    may_be_unquoted = delimiter in ("\t", _NO_DELIMITER)
    while True:
        used.clear()
        spaced = delimiter in ",;"
        reader = csv.reader(
            iter(next_line, None), delimiter=delimiter, strict=True, skipinitialspace=spaced
        )
        try:
            cells = next(reader, None)
            if cells is None:
                return
            are_rows = len(used) > 1 < width and all(u.count("\t") == width - 1 for _, u in used)
        except csv.Error as error:
            if not may_be_unquoted:
                cause = (
                    f"a quoted cell is not closed, is over {MAX_LINE_CHARACTERS:,} characters, "
                    "or holds a quotation mark that is not doubled"
                )
                raise InputError(source, used[0][0], cause) from error
            are_rows = True
        if may_be_unquoted and are_rows:
            cells = used[0][1].rstrip("\r\n").split(delimiter)
            put_back.extendleft(reversed(used[1:]))
        assert cells is not None
        yield used[0][0], cells
