"""Makes a document of each row of a table."""

import json
import logging
import math
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files.inputs import numbering_repeats
from hierparse.files.tables import find_column, lacking
from hierparse.treebank.documents import UNNAMED, Document, label_of, one_line


class Text(NamedTuple):
    """A document's text, and the line at which its row starts."""

    text: str
    document: Document
    line: int


class RowReader:
    """Columns other than the text and the id are metadata. A row without an id gets its number."""

    def __init__(
        self, text_column: str | None, id_column: str | None, table: Document = UNNAMED
    ) -> None:
        self._text_column, self._id_column, self._table = text_column, id_column, table
        self._layouts: dict[tuple[str, ...], tuple[str | None, str | None, dict[str, str]]] = {}
        self._rows = 0
        # A temporary database spills to disk, so memory does not grow with the table.
        self._ids = sqlite3.connect("", check_same_thread=False)
        self._ids.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, count INT) WITHOUT ROWID")

    def close(self) -> None:
        self._ids.close()

    def read(self, row: Mapping[str, Any], source: str, line: int | None) -> Text:
        self._rows += 1
        text_key, id_key, others = self._layout(tuple(row))
        if text_key is None:
            raise InputError(source, line, lacking(self._text_column, map(str, row)))
        if isinstance(text := row[text_key], list | tuple | dict | bytes):
            raise InputError(source, line, f"the value of {text_key!r} is not a string")
        given = one_line(_as_text(row[id_key])) if id_key is not None else ""
        key = given or str(self._rows)
        label = label_of(key) + self._repeat_mark(key)
        if self._table.label:
            label, key = f"{self._table.label}:{label}", given or f"{self._table.id}:{key}"
        metadata = {name: one_line(_as_text(row[column])) for column, name in others.items()}
        filled = {name: value for name, value in metadata.items() if value}
        return Text(_as_text(text), Document(key, filled, label), line or 1)

    def _layout(self, columns: tuple[str, ...]) -> tuple[str | None, str | None, dict[str, str]]:
        """The columns of the text and of the id, and the name of each other one in a comment."""
        if columns not in self._layouts:
            text_key, id_key = (
                None if name is None else find_column(columns, name)
                for name in (self._text_column, self._id_column)
            )
            others = [column for column in columns if column not in (text_key, id_key)]
            names = numbering_repeats(one_line(str(c)).replace("=", "_") or "_" for c in others)
            self._layouts = {columns: (text_key, id_key, dict(zip(others, names, strict=True)))}
        return self._layouts[columns]

    def _repeat_mark(self, key: str) -> str:
        """What sets the sentences of a repeated id apart from the earlier ones."""
        if self._id_column is None:
            return ""
        if self._ids.execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", [key]).rowcount:
            return ""
        self._ids.execute("UPDATE seen SET count = count + 1 WHERE id = ?", [key])
        return "~{}".format(
            *self._ids.execute("SELECT count FROM seen WHERE id = ?", [key]).fetchone()
        )


def texts_of_table(
    rows: Iterable[tuple[int, Mapping[str, Any]]],
    source: str,
    table: Document,
    text_column: str | None,
    id_column: str | None,
    on_fault: FaultHandler = stop,
) -> Iterator[Text]:
    """Those that are not blank, since CoNLL-U has no place for a document without a sentence."""
    blank, is_first = 0, True
    with closing(RowReader(text_column, id_column, table)) as reader:
        for line, row in rows:
            if is_first and id_column is not None and find_column(row, id_column) is None:
                raise InputError(source, line, lacking(id_column, row))
            try:
                text = reader.read(row, source, line)
            except InputError as fault:
                # In the first row it is the option that is wrong, and no row would pass.
                (stop if is_first else on_fault)(fault)
                continue
            is_first = False
            if text.text.replace("\ufeff", "").strip():
                yield text
            else:
                blank += 1
    if blank:
        logging.getLogger("hierparse").warning(f"{source}: left out rows without text: {blank:,}")


def _as_text(value: Any) -> str:
    """Nothing for what pandas and JSON have in an empty cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing or type(value).__name__ in ("NAType", "NaTType") else str(value)
