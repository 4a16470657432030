"""The table of words as an Excel workbook, in which text stays text."""

import datetime
import io
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from hierparse.writing.word_table import NUMBERS, Columns

MAX_WORDS = 1_048_575  # Excel's rows, less the header
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

_WIDTHS = {"id": 6, "head": 7, "upos": 9, "xpos": 9, "feats": 36, "sentence": 18, "deps": 7}


def as_workbook(names: Sequence[str], sentences: Iterable[Columns]) -> bytes:
    # XlsxWriter keeps the words in temporary files, and removes those only if it finishes.
    with tempfile.TemporaryDirectory() as folder:
        return _as_workbook(names, sentences, folder)


def _as_workbook(names: Sequence[str], sentences: Iterable[Columns], folder: str) -> bytes:
    stream, options = io.BytesIO(), {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
    book = xlsxwriter.Workbook(stream, options)
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # equal tables, equal files
    sheet = book.add_worksheet("words")
    # Without this format, Excel makes a date of 1/2 as soon as someone edits the cell.
    as_text, bold = (book.add_format({"num_format": "@", "bold": is_bold}) for is_bold in (0, 1))
    for place, name in enumerate(names):
        sheet.set_column(place, place, _WIDTHS.get(name, 14), None if name in NUMBERS else as_text)
        _write_text(sheet, 0, place, name, bold)
    places, row = {name: place for place, name in enumerate(names)}, 0
    for columns in sentences:
        its_places = [places[name] for name in columns]
        for values in zip(*columns.values(), strict=True):
            row += 1
            for place, value in zip(its_places, values, strict=True):
                if isinstance(value, str):
                    _write_text(sheet, row, place, value, as_text)
                elif value is not None:
                    sheet.write_number(row, place, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(names) - 1)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError, such as that of a full disk
    return stream.getvalue()


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, place, text, style)
