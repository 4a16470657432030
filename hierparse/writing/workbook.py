"""The table of words as an Excel workbook, in which text stays text.

XlsxWriter makes the workbook. The cells are put into its sheet as XML, since the library takes
longer over a word's cells than a parser takes over the word.
"""

import datetime
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from xml.sax.saxutils import escape

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from hierparse.writing.word_table import NUMBERS, Columns

MAX_WORDS = 1_048_575  # Excel's rows, less the header
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

_WIDTHS = {"id": 6, "head": 7, "upos": 9, "xpos": 9, "feats": 36, "sentence": 18, "deps": 7}
_SHEET = "xl/worksheets/sheet1.xml"
# Excel writes as _xHHHH_ what XML cannot hold, and the underscore of text that looks like that.
_ESCAPED = re.compile("_(?=x[0-9a-fA-F]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_REMEMBERED_TEXTS = 100_000


def as_workbook(names: Sequence[str], sentences: Iterable[Columns], words: int) -> bytes:
    """`words` is how many the sentences have."""
    empty, styles = _without_cells(names, words)
    with (
        zipfile.ZipFile(empty) as parts,
        zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        tempfile.TemporaryFile() as sheet,
    ):
        for part in parts.infolist():
            if part.filename != _SHEET:
                book.writestr(part, parts.read(part))
        before, after = re.split("<sheetData>.*</sheetData>", parts.read(_SHEET).decode())
        size = f'<dimension ref="A1:{xl_rowcol_to_cell(words, len(names) - 1)}"/>'
        sheet.write(f"{re.sub('<dimension [^>]*>', size, before)}<sheetData>".encode())
        sheet.writelines(map(str.encode, _rows(names, sentences, *styles)))
        sheet.write(f"</sheetData>{after}".encode())
        # Some spreadsheets cannot read the form of zip that a huge part needs.
        with book.open(_SHEET, "w", force_zip64=sheet.tell() > zipfile.ZIP64_LIMIT) as packed:
            sheet.seek(0)
            shutil.copyfileobj(sheet, packed)
    return stream.getvalue()


def _without_cells(names: Sequence[str], words: int) -> tuple[io.BytesIO, list[int]]:
    """The workbook, and the numbers of its formats for the header and for text."""
    book = xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # equal tables, equal files
    sheet = book.add_worksheet("words")
    # Without this format, Excel makes a date of 1/2 as soon as someone edits the cell.
    bold, as_text = (book.add_format({"num_format": "@", "bold": is_bold}) for is_bold in (1, 0))
    sheet.write_blank(0, 0, None, bold)  # a format that is not used gets no number
    for place, name in enumerate(names):
        sheet.set_column(place, place, _WIDTHS.get(name, 14), None if name in NUMBERS else as_text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, words, len(names) - 1)
    book.close()
    return stream, [bold.xf_index, as_text.xf_index]


def _rows(
    names: Sequence[str], sentences: Iterable[Columns], bold: int, as_text: int
) -> Iterator[str]:
    letters = {name: xl_col_to_name(place) for place, name in enumerate(names)}
    header = "".join(f'<c r="{letters[name]}1{_rest_of_cell(bold, name)}' for name in names)
    yield f'<row r="1">{header}</row>'
    rest = lru_cache(_REMEMBERED_TEXTS, typed=True)(partial(_rest_of_cell, as_text))
    done = 1
    for columns in sentences:
        rows = list(map(str, range(done + 1, (done := done + len(columns["id"])) + 1)))
        cells = [
            [
                "" if value is None else f'<c r="{letter}{row}{rest(value)}'
                for row, value in zip(rows, columns[name], strict=True)
            ]
            for name, letter in letters.items()
            if name in columns
        ]
        by_row = zip(rows, map("".join, zip(*cells, strict=True)), strict=True)
        yield "".join([f'<row r="{row}">{its}</row>' for row, its in by_row])


def _rest_of_cell(style: int, value: str | float) -> str:
    """All that follows the cell's place."""
    if not isinstance(value, str):
        return f'"><v>{value}</v></c>'
    text = escape(_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
    space = ' xml:space="preserve"' * (text != text.strip())
    return f'" s="{style}" t="inlineStr"><is><t{space}>{text}</t></is></c>'
