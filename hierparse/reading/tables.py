"""The rows of CSV and TSV, as spreadsheets and programs save them, under their header."""

import csv
import itertools
import logging
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hierparse.errors import InputError, LeftOut, list_lines
from hierparse.files.inputs import numbering_repeats
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, with_start
from hierparse.reading.cells import NO_DELIMITER, Record, read_records
from hierparse.reading.json_rows import NumberedRows, json_rows

TABLE_FORMATS = ("csv", "tsv", "jsonl")
DELIMITERS = ",;\t|"

# Unless it is told otherwise, R's `write.table` puts spaces between quoted cells.
_NAMES_BETWEEN_SPACES = re.compile(r'"[^",;\t|]*"( "[^",;\t|]*")+\s*$')
_ROW_NAME_AND_TEXT = re.compile(r'"[^"]*"([ ,;\t|])"')
_BAD_QUOTES = (
    f"a quoted cell is not closed, is over {MAX_LINE_CHARACTERS:,} characters, "
    "or holds a quotation mark that is not doubled"
)


def read_rows(lines: NumberedLines, source: str, kind: str, needed: str | None) -> NumberedRows:
    """Each row that is not empty, with its first line. The lines must have their endings.

    The header is found by its `needed` column.
    """
    if kind == "jsonl":
        return json_rows(lines, source)
    return _delimited_rows(lines, source, needed)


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


class _Row(NamedTuple):
    """One of the first rows, as it is with this delimiter."""

    first_line: int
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


def _delimited_rows(lines: NumberedLines, source: str, needed: str | None) -> NumberedRows:
    start, lines = with_start(lines)
    if not any(line.strip() for _, line in start):
        return
    header = _find_header([line for _, line in start], source, needed)
    if title := [n for n, line in start[: header.first_line - 1] if any(map(str.isalnum, line))]:
        logging.getLogger("hierparse").warning(
            f"{source}: skipped what stands above the header ({list_lines(title)})."
        )
    written = header.cells
    if named := _with_row_names(header, start, needed):
        header = named
        logging.getLogger("hierparse").warning(
            f"{source}: the header is one cell short, so the first column is read as R's row names."
        )
    names = numbering_repeats(
        _name(cell) or f"column {place}" for place, cell in enumerate(header.cells, start=1)
    )
    body = itertools.islice(lines, header.last_line, None)
    ambiguous = array("q")
    for record in read_records(body, header.delimiter, len(names), header.is_spaced):
        cells = record.cells
        if record.may_go_on:
            ambiguous.append(record.first_line)
        is_blank = cells is not None and not any(map(str.strip, cells))
        if is_blank or (cells == written and len(written) > 1):  # joined tables repeat the header
            continue
        if cause := _row_fault(record, header):
            yield record.first_line, LeftOut(source, record.first_line, cause)
        elif cells:
            yield record.first_line, dict(zip(names, [*cells, *[""] * len(names)], strict=False))
    if ambiguous:
        logging.getLogger("hierparse").warning(
            f"{source}: read a quotation mark as text ({list_lines(ambiguous)}), since the lines "
            "up to the closing mark are whole rows. If it opens one cell that holds line breaks "
            "and tabs, save the table as CSV."
        )


def _row_fault(record: Record, header: _Row) -> str | None:
    first, last, cells, _ = record
    row = "this row" if first == last else f"this row, which ends on line {last},"
    if cells is None:
        return _BAD_QUOTES if first == last else f"in {row} {_BAD_QUOTES}"
    width = len(header.cells)
    misfit = f"{row} has {len(cells)} cell{'s' * (len(cells) > 1)} and the header has {width}"
    if any(map(str.strip, cells[width:])):
        return f"{misfit}; quote a text that holds {header.delimiter!r}, and name every column"
    if any(map(str.strip, header.cells[len(cells) :])):
        return f"{misfit}; quote a text that has a line break, and leave no empty cell out"
    return None


def _with_row_names(
    header: _Row, start: Sequence[tuple[int, str]], needed: str | None
) -> _Row | None:
    """The header with a first column for R's row names, if the rows have those.

    Rows also have a cell too many if each ends in a delimiter, if its text has a comma, or if the
    last column has no name. So the text must be where row names would put it.
    """
    body = [(number, line) for number, line in start[header.last_line :] if line.strip()]
    is_quoted = start[header.first_line - 1][1].startswith('"')
    if len(header.cells) == 1:
        named = _ROW_NAME_AND_TEXT.match(body[0][1]) if body and is_quoted else None
        if named is None:
            return None
        header = header._replace(delimiter=named[1])
    width = len(header.cells) + 1
    records = list(read_records(body, header.delimiter, width))
    rows = [r.cells for r in records if r.cells is not None and len(r.cells) == width]
    if 2 * len(rows) <= len(records) or len({cells[0] for cells in rows}) < len(rows):
        return None
    names = [_name(cell) for cell in header.cells]
    place = names.index(find_column(names, needed or "") or names[0])
    letters, letters_after_name = (
        sum(sum(map(str.isalpha, cells[column])) for cells in rows) for column in (place, place + 1)
    )
    ended = sum(line.rstrip("\r\n ").endswith(header.delimiter) for _, line in body)
    has_extra_cell = 2 * ended < len(body) or not letters
    cannot_be_text = header.delimiter == "\t" or (is_quoted and body[0][1].startswith('"'))
    if cannot_be_text and has_extra_cell and letters_after_name > letters:
        return header._replace(cells=["", *header.cells])
    return None


def _name(cell: str) -> str:
    return cell.strip().strip('"')  # a quotation mark after a space does not quote


def _find_header(start: Sequence[str], source: str, needed: str | None) -> _Row:
    """The widest row that names the column and can be a header. What is above it is a title."""
    delimiters = " " if _NAMES_BETWEEN_SPACES.match(start[0]) else DELIMITERS
    readings = [list(_rows_with(delimiter, start)) for delimiter in delimiters]
    headers = sorted(
        (row for rows in readings for row in _possible_headers(rows)),
        key=lambda row: (-row.names, row.last_line),
    )
    for row in headers:
        if needed is not None and find_column(map(_name, row.cells), needed):
            return row if len(row.cells) > 1 else row._replace(delimiter=NO_DELIMITER)
    likeliest = next(iter(headers), _Row(1, 1, "", []))
    raise InputError(source, likeliest.last_line, lacking(needed, map(_name, likeliest.cells)))


def _rows_with(delimiter: str, lines: Sequence[str]) -> Iterator[_Row]:
    reader, first_line = csv.reader(lines, delimiter=delimiter), 1
    with suppress(csv.Error):
        for cells in reader:
            if any(cells):
                yield _Row(first_line, reader.line_num, delimiter, cells)
            first_line = reader.line_num + 1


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
