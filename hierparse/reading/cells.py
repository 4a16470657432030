"""Splits the lines of CSV and TSV into cells, however spreadsheets and programs quote them."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines

NO_DELIMITER = "\x1f"  # a table of one column may have commas without quotes

_QUOTED_AFTER_SPACE = re.compile(r' +"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


class Record(NamedTuple):
    """A row's first and last line, and its cells, or None if its quotation marks make no sense.

    `may_go_on` marks a line of TSV that could also be the start of a row of several lines.
    """

    first_line: int
    last_line: int
    cells: list[str] | None
    may_go_on: bool = False


def read_records(
    lines: NumberedLines,
    delimiter: str,
    width: int | None = None,
    is_spaced: bool = False,
) -> Iterator[Record]:
    """Each row, in the first way of quoting that gives it `width` cells, or else any cells.

    The lines must have their endings. With `is_spaced`, a space follows each delimiter.
    """
    return iter(_Records(lines, delimiter, width, is_spaced))


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a row that cannot go on in another line."""
    cells = next(read_records([(1, line)], delimiter)).cells
    return _unquoted(line, delimiter) if cells is None else cells


class _Records:
    def __init__(
        self, lines: NumberedLines, delimiter: str, width: int | None, is_spaced: bool
    ) -> None:
        self._lines, self._delimiter = iter(lines), delimiter
        self._width, self._is_spaced = width, is_spaced
        self._ahead: deque[tuple[int, str]] = deque()
        # Spreadsheets quote the cells of TSV and programs do not, so there a quote may be text.
        self._may_be_unquoted = delimiter in ("\t", NO_DELIMITER)
        ends_cell = rf"(?={re.escape(delimiter)}|[\r\n]|$)"
        self._loose_marks = re.compile(rf'\\\\(?=")|\\"|" +{ends_cell}')
        self._closing_mark = re.compile(rf'" *{ends_cell}')
        self._opening_mark = re.compile(rf'{re.escape(delimiter)}"(?!{ends_cell})')

    def __iter__(self) -> Iterator[Record]:
        while next(self._peek(), None) is not None:
            cells, count = self._next_row()
            may_go_on = False
            if self._has_stray_quote(count):
                may_go_on = self._fits(cells)
                cells, count = _unquoted(self._ahead[0][1], self._delimiter), 1
            numbers = [self._ahead.popleft()[0] for _ in range(count)]
            yield Record(numbers[0], numbers[-1], cells, may_go_on)

    def _next_row(self) -> tuple[list[str] | None, int]:
        """The cells of the row ahead, and how many lines it has."""
        cells, count = self._read(self._peek(), self._is_spaced)
        if not self._fits(cells) or any(map(_QUOTED_AFTER_SPACE.match, cells or ())):
            other, other_count = self._read(map(self._in_standard_quotes, self._peek()), True)
            if self._fits(other) or (cells is None and not self._may_be_unquoted):
                cells, count = other, other_count
        if cells is not None:
            return cells, count
        if self._may_be_unquoted:
            return _unquoted(self._ahead[0][1], self._delimiter), 1
        return None, self._lines_of_bad_row()

    def _read(self, lines: Iterable[str], skips_spaces: bool) -> tuple[list[str] | None, int]:
        reader = csv.reader(
            lines, delimiter=self._delimiter, skipinitialspace=skips_spaces, strict=True
        )
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, 1

    def _peek(self) -> Iterator[str]:
        """The lines from the start of the row on, which stay to be read again."""
        place = 0
        while place < len(self._ahead) or self._read_ahead():
            yield self._ahead[place][1]
            place += 1

    def _read_ahead(self) -> bool:
        if numbered := next(self._lines, None):
            self._ahead.append(numbered)
        return numbered is not None

    def _fits(self, cells: list[str] | None) -> bool:
        return cells is not None and self._width in (None, len(cells))

    def _has_stray_quote(self, count: int) -> bool:
        """Whether a quotation mark has joined this many lines of TSV, which are rows themselves."""
        if not self._may_be_unquoted or count == 1:
            return False
        lines = itertools.islice(self._peek(), count)
        first, *later = (line.count(self._delimiter) + 1 == self._width != 1 for line in lines)
        return first and any(later)

    def _in_standard_quotes(self, line: str) -> str:
        """R and databases write `\\"` for `""`, and people leave a space after a quoted cell."""
        return self._loose_marks.sub(lambda m: {'\\"': '""', "\\\\": "\\"}.get(m[0], '"'), line)

    def _lines_of_bad_row(self) -> int:
        """A cell that is still open ends at a closing mark, unless another cell opens first."""
        first = next(lines := self._peek())
        if first.count('"') % 2 == 0 and self._closing_mark.search(first):
            return 1
        size = 0
        for count, line in enumerate(lines, start=2):
            is_row = '"' in line and line.count('"') % 2 == 0 and line.startswith('"')
            if is_row or self._opening_mark.search(line) or size > MAX_LINE_CHARACTERS:
                break
            if self._closing_mark.search(line):
                return count
            size += len(line)
        return 1


def _unquoted(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)
