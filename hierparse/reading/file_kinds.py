"""Tells the format of an input by its file ending, or else by its first lines."""

import re

from hierparse.errors import InputError
from hierparse.files.inputs import ending
from hierparse.reading.tables import TABLE_FORMATS

INPUT_FORMATS = ("conllu", "tokens", "text", "sentences", "markdown", *TABLE_FORMATS)

_BY_ENDING = {
    **dict.fromkeys(["conll", "conllu", "conllx", "conllup", "cupt"], "conllu"),
    **dict.fromkeys(["md", "markdown"], "markdown"),
    **dict.fromkeys(["json", "jsonl", "ndjson"], "jsonl"),
    "csv": "csv",
    "tsv": "tsv",
}
_PANDOC = "`pandoc -t plain --wrap=none`"
# Their endings, what they are, and what makes text or a table of them.
_NOT_READ = [
    ("html htm xhtml", "HTML", _PANDOC),
    ("xml tei", "XML", "`xmllint --xpath` on the elements that hold the text"),
    ("pdf", "PDF", "`pdftotext`"),
    ("docx odt rtf epub", "a formatted document", _PANDOC),
    ("doc", "a Word file", "`libreoffice --convert-to txt`"),
    ("xlsx xls ods", "a workbook", "`libreoffice --convert-to csv`, or save it as CSV"),
    ("srt vtt ass ssa sub sbv", "a subtitle file", "Subtitle Edit's export to plain text"),
    ("png jpg jpeg gif tif tiff bmp webp heic", "a picture", "`tesseract`, if it shows text"),
]
_MADE_OF_TEXT = ("HTML", "XML", "a subtitle file")

_ID = r"\s*\d+([-.]\d+)?"
# Loose on purpose: broken CoNLL-U must reach the CoNLL-U reader and be refused there.
_CONLL_LINE = re.compile(
    r"#\s*(sent_id|text|global\.columns)\s*="
    rf"|{_ID}\t(.*\t)?_(\t|$)"
    r"|1\t([^\t]+\t){5}\d+\t[^\t\d]"
)
_ROW_WITH_SPACES = re.compile(rf"{_ID}(\s+\S+){{6,}}\s+_\s+_\s*$")
# A word may have a space in it, but hardly two, nor a stop after it.
_ROW_OF_TEXT = re.compile(rf"{_ID}\t(\S+ \S+ \S[^\t]*(\t\s*)?|\S+ [^\W\d_]+[.!?]\s*)$")
_ROW = re.compile(rf"{_ID}\t")
_ROW_OF_ONE_WORD = re.compile(rf"{_ID}\t[^\t ]+(\t|\s*$)")
_JSON_OBJECT = re.compile(r'\s*\{\s*"([^"\\]|\\.)*"\s*:')


def format_by_ending(path: str) -> str | None:
    found = ending(path)
    for endings, kind, converter in _NOT_READ:
        if found in endings.split():
            cause = f"this is {kind} by its ending; convert it with {converter}"
            if kind in _MADE_OF_TEXT:
                cause += ". --input-format text reads every input as it is"
            raise InputError(path, None, cause)
    return _BY_ENDING.get(found)


def format_by_content(source: str, start: list[tuple[int, str]]) -> str:
    filled = {number: line for number, line in start if line.strip()}
    if any(map(_CONLL_LINE.match, filled.values())):
        return "conllu"
    # Text can have blanks to fill in too, but does not start with them.
    rows = [line for line in filled.values() if not line.startswith("#")]
    if rows and _ROW_WITH_SPACES.match(rows[0]):
        return "conllu"
    if _are_numbered_words(rows):
        return "conllu"
    if filled and _JSON_OBJECT.match(filled[min(filled)]):
        cause = "JSON Lines need --input-format jsonl; --input-format text reads them as text"
        raise InputError(source, min(filled), cause)
    return "text"


def _are_numbered_words(lines: list[str]) -> bool:
    """Rows that count from 1, unlike a table within text or a list of numbered sentences."""
    if not lines or not lines[0].lstrip().startswith(("1\t", "1-")):
        return False
    if any(map(_ROW_OF_TEXT.match, lines)):
        return False
    one_word_rows = sum(_ROW_OF_ONE_WORD.match(line) is not None for line in lines)
    return all(map(_ROW.match, lines)) and 2 * one_word_rows > len(lines)
