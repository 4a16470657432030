"""Makes a document of each row of a table."""

import itertools
import json
import math
import re
import sqlite3
from collections.abc import Container, Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

from hierparse.errors import FaultHandler, InputError, LeftOut
from hierparse.files.inputs import numbering_repeats
from hierparse.reading.json_rows import NumberedRows
from hierparse.reading.tables import find_column, lacking
from hierparse.treebank.documents import UNNAMED, Document, is_number, label_of, one_line

_ROWS_TO_INSPECT = 100
_MISSING = "NA"  # as R writes it in a column of numbers
# What remains of an emoji where a program has shortened a text in UTF-16.
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class Text(NamedTuple):
    """A document's text, the line at which its row starts, and the language that it names."""

    text: str
    document: Document
    line: int
    language: str | None = None


class RowReader:
    """Columns other than the text and the id are metadata. A row without an id gets its number.

    A string is no number, unless it is in one of the `numeric_columns` of a table without types.
    """

    def __init__(
        self,
        text_column: str | None,
        id_column: str | None,
        table: Document = UNNAMED,
        language_column: str | None = None,
        numeric_columns: Container[str] = (),
    ) -> None:
        self._text_column, self._id_column, self._table = text_column, id_column, table
        self._language_column, self._numeric_columns = language_column, numeric_columns
        self._rows = 0
        # A temporary database spills to disk, so memory does not grow with the table.
        self._ids = sqlite3.connect("", check_same_thread=False)
        self._ids.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, count INT) WITHOUT ROWID")

    def close(self) -> None:
        self._ids.close()

    def read(self, row: Mapping[str, Any] | LeftOut, source: str, line: int | None) -> Text:
        if isinstance(row, LeftOut):
            self._rows += 1
            raise row
        names = self._text_column, self._id_column, self._language_column
        text_key, id_key, language_key = (_column(tuple(row), name) for name in names)
        others = {key: value for key, value in row.items() if key not in (text_key, id_key)}
        document = self.document(None if id_key is None else row[id_key], others)
        if text_key is None:
            raise LeftOut(source, line, lacking(self._text_column, map(str, row)))
        if isinstance(text := row[text_key], list | tuple | dict | bytes):
            raise LeftOut(source, line, f"the value of {text_key!r} is not a string")
        language = None if language_key is None else one_line(_as_text(row[language_key]))
        return Text(_HALF_A_CHARACTER.sub("\ufffd", _as_text(text)), document, line or 1, language)

    def document(self, given_id: Any, metadata: Mapping[str, Any]) -> Document:
        """The document of the next row."""
        self._rows += 1
        given = one_line(_as_text(given_id))
        key = given or str(self._rows)
        label = label_of(key) + self._repeat_mark(key)
        if self._table.label:
            label, key = f"{self._table.label}:{label}", given or f"{self._table.id}:{key}"
        values = (
            ""
            if column in self._numeric_columns and value == _MISSING
            else one_line(_as_text(value))
            for column, value in metadata.items()
        )
        named = sorted(zip(names := _as_keys(tuple(metadata)), values, strict=True))
        strings = frozenset(
            name
            for name, (column, value) in zip(names, metadata.items(), strict=True)
            if isinstance(value, str) and column not in self._numeric_columns
        )
        return Document(key, {name: value for name, value in named if value}, label, strings)

    def _repeat_mark(self, key: str) -> str:
        """What sets the sentences of a repeated id apart from the earlier ones."""
        run = self._ids.execute
        if not self._id_column or run("INSERT OR IGNORE INTO seen VALUES (?, 1)", [key]).rowcount:
            return ""
        run("UPDATE seen SET count = count + 1 WHERE id = ?", [key])
        (count,) = run("SELECT count FROM seen WHERE id = ?", [key]).fetchone()
        return f"~{count}"


def texts_of_table(
    rows: NumberedRows,
    source: str,
    table: Document,
    text_column: str | None,
    id_column: str | None,
    language_column: str | None,
    has_types: bool,
    on_fault: FaultHandler,
) -> Iterator[Text]:
    """A column that none of the first rows has is a fault of the whole table.

    Unless the format `has_types`, those rows also show which columns hold numbers.
    """
    start = list(itertools.islice(rows, _ROWS_TO_INSPECT))
    readable = [(line, row) for line, row in start if not isinstance(row, LeftOut)]
    columns = dict.fromkeys(column for _, row in readable for column in row)
    for name in (text_column, *filter(None, [id_column, language_column])):
        if readable and _column(tuple(columns), name) is None:
            raise InputError(source, readable[0][0], lacking(name, columns))
    untyped = () if has_types else columns
    numeric = {c for c in untyped if _are_numbers({row[c].strip() for _, row in readable})}
    with closing(RowReader(text_column, id_column, table, language_column, numeric)) as reader:
        for line, row in itertools.chain(start, rows):
            try:
                yield reader.read(row, source, line)
            except InputError as fault:
                on_fault(fault)


def _are_numbers(cells: set[str]) -> bool:
    filled = cells - {"", _MISSING}
    return all(map(is_number, filled)) if filled else _MISSING not in cells


@lru_cache(16)
def _column(columns: tuple[str, ...], name: str | None) -> str | None:
    return None if name is None else find_column(columns, name)


@lru_cache(16)
def _as_keys(columns: tuple[str, ...]) -> list[str]:
    """Column names as comments can have them, whatever the letter case of the header."""
    return numbering_repeats(
        one_line(str(name).lower()).replace("=", "_") or "_" for name in columns
    )


def _as_text(value: Any) -> str:
    """Nothing for what pandas and JSON have in an empty cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing or type(value).__name__ in ("NAType", "NaTType") else str(value)
