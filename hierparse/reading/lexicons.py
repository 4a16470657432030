"""Reads a user's lexicon: a table of forms, each optionally with a lemma and a UPOS."""

import re
import unicodedata
from collections.abc import Sequence

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.files.inputs import ending
from hierparse.reading.cells import split_line
from hierparse.reading.tables import DELIMITERS
from hierparse.text.typography import plain
from hierparse.tokenization.lexicon import Entry, Lexicon
from hierparse.treebank.layout import BLANK

_COLUMNS = ("form", "lemma", "upos")
_NAMES_IN_A_HEADER = {
    **dict.fromkeys(["form", "word", "token", "term"], "form"),
    "lemma": "lemma",
    **dict.fromkeys(["upos", "pos", "tag"], "upos"),
}
_UNIVERSAL_TAGS = (
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
_LAYOUT = "write a form, a lemma and a UPOS, with tabs or commas between them and _ for no value"


def as_lexicon(given: PathLike | Lexicon | None) -> Lexicon | None:
    return given if given is None or isinstance(given, Lexicon) else read_lexicon(given)


def read_lexicon(path: PathLike) -> Lexicon:
    lines = [(number, line.rstrip()) for number, line in files.read_lines(path) if line.strip()]
    delimiter = _delimiter([line for _, line in lines], ending(path) == "csv")
    entries: dict[str, Entry] = {}
    columns: Sequence[str] = _COLUMNS
    for place, (number, line) in enumerate(lines):
        try:
            cells = _cells(line, delimiter)
            if not place and (header := _as_header(cells)):
                columns = header
            elif cells:
                _add(entries, cells, columns)
        except ValueError as error:
            raise InputError(files.source_name(path), number, str(error)) from None
    return Lexicon(entries)


def _delimiter(lines: Sequence[str], is_csv: bool) -> str:
    """A form may hold any of the delimiters, so the lines must show that one separates cells."""
    if any("\t" in line for line in lines):
        return "\t"
    separating = (mark for mark in DELIMITERS if _separates_cells(mark, lines, is_csv))
    return next(separating, "\t")


def _separates_cells(delimiter: str, lines: Sequence[str], is_csv: bool) -> bool:
    split = [split_line(line, delimiter) for line in lines]
    rows = [_tidy_cells(cells) for cells in split if len(cells) > 1 and cells[0].strip()]
    if any(_as_header(cells) or (len(cells) > 2 and _ends_in_a_value(cells)) for cells in rows):
        return True
    pairs = [cells for cells in rows if len(cells) == 2]
    if 2 * sum(a.casefold() == b.casefold() or _is_tag(b) for a, b in pairs) >= max(len(lines), 1):
        return True
    # The commas of `Washington, D.C.` and `1,000` are not tight.
    tight = sum(any(re.match(r"(?![ \d])", cell) for cell in cells[1:]) for cells in split)
    if is_csv and delimiter == ",":
        return tight > 0
    return len(rows) == len(lines) >= (1 if is_csv else 2) and 2 * tight > len(lines)


def _is_tag(cell: str) -> bool:
    return cell in _UNIVERSAL_TAGS and cell != "X"  # as in `Malcolm X`


def _ends_in_a_value(cells: Sequence[str]) -> bool:
    last = cells[-1].upper() if len(cells) > 2 else cells[-1]
    return last in (BLANK, *_UNIVERSAL_TAGS)


def _cells(line: str, delimiter: str) -> list[str]:
    cells = _tidy_cells(split_line(line, delimiter))
    return _between_spaces(line) or cells if len(cells) == 1 else cells


def _between_spaces(line: str) -> list[str] | None:
    """The cells of a line such as `ad hoc _ ADJ`, or None if all of it is a form."""
    *words, last = _tidy_cells(split_line(line.strip(), " ")) or [""]
    words = list(filter(None, words))
    half = len(words) // 2
    form, lemma = " ".join(words[:half]), " ".join(words[half:])
    is_repeated = bool(form) and form.casefold() == lemma.casefold()
    has_no_lemma = len(words) > 1 and words[-1] == BLANK
    if not words or not (
        _is_tag(last) or ((is_repeated or has_no_lemma) and _ends_in_a_value([*words, last]))
    ):
        return None
    if has_no_lemma:
        return [" ".join(words[:-1]), BLANK, last]
    if is_repeated or len(words) == 1:
        return [form, lemma, last] if is_repeated else [lemma, BLANK, last]
    if len(aligned := re.split(" {2,}", line.strip())) > 1:
        return _tidy_cells(aligned)
    if len(words) == 2 and '"' in line:
        return [*words, last]
    raise ValueError(f"spaces do not show where the form ends; {_LAYOUT}")


def _as_header(cells: Sequence[str]) -> list[str] | None:
    columns = [_NAMES_IN_A_HEADER.get(cell.lower(), "") for cell in cells]
    is_header = len(cells) > 1 and all(columns) and len(set(columns)) == len(columns)
    return columns if is_header and "form" in columns else None


def _add(entries: dict[str, Entry], cells: list[str], columns: Sequence[str]) -> None:
    if len(cells) > len(columns):
        raise ValueError(f"the line has {len(cells)} columns; {_LAYOUT}")
    is_tag = len(cells) == 2 and _is_tag(cells[1]) and cells[0].upper() != cells[1]
    if is_tag and columns is _COLUMNS:
        columns = ("form", "upos")
    entry = dict(zip(columns, cells, strict=False))
    if not (form := entry.pop("form", "")):
        raise ValueError(f"the line has no form; {_LAYOUT}")
    earlier = entries.setdefault(_tidy(plain(form)), {})
    for column, given in entry.items():
        value = given.upper() if column == "upos" else given
        if value in ("", BLANK) or (value == "NA" != form.upper()):  # as R writes no value
            continue
        if column == "upos" and value not in _UNIVERSAL_TAGS:
            raise ValueError(f"{given!r} is not a UPOS; write one of {' '.join(_UNIVERSAL_TAGS)}")
        if earlier.setdefault(column, value) != value:
            raise ValueError(
                f"an earlier line gives this form the {column} {earlier[column]!r}; keep one"
            )


def _tidy_cells(cells: Sequence[str]) -> list[str]:
    tidy = list(map(_tidy, cells))
    while tidy and not tidy[-1]:
        tidy.pop()
    return tidy


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())
