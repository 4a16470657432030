"""A user's own words: each stays one token, and may have a lemma and a tag."""

import hashlib
import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import regex

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK

_COLUMNS = ("lemma", "upos")
_UNIVERSAL_TAGS = (
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)

# A form is found only where it begins and ends with whole pieces, so `Inc` is not in `Inca`.
_PIECE = regex.compile(rf"[{LETTER}--_]+|[^ ]", regex.V1)

# From a column to its value.
Entry = dict[str, str]


class Lexicon:
    """`entries` are keyed by their forms in the plain view. Case matters."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = dict(entries)
        lengths = defaultdict(set)
        for form in entries:
            lengths[_PIECE.findall(form)[0]].add(len(form))
        self._lengths = {piece: sorted(found, reverse=True) for piece, found in lengths.items()}

    @classmethod
    def read(cls, path: PathLike) -> "Lexicon":
        """A form a line, optionally followed by a lemma and a UPOS, with tabs between them."""
        entries: dict[str, Entry] = {}
        for number, line in files.read_lines(path):
            cells = [_tidy(cell) for cell in line.rstrip().split("\t")]
            if not any(cells):
                continue
            form, *values = cells
            entry = {c: v for c, v in zip(_COLUMNS, values, strict=False) if v not in ("", BLANK)}
            earlier = entries.setdefault(_tidy(plain(form)), {})
            if cause := _fault(cells, entry, earlier):
                raise InputError(files.source_name(path), number, cause)
            earlier.update(entry)
        return cls(entries)

    def values(self, forms: Sequence[str], column: str) -> list[str | None]:
        """Each form's `lemma` or `upos`, or None where the lexicon gives none."""
        return [self._entries.get(plain(form), {}).get(column) for form in forms]

    def spans(self, text: str) -> Iterator[Span]:
        """The spans of its forms in plain text. If two overlap, the first and longest wins."""
        pieces = list(_PIECE.finditer(text))
        ends = {piece.end() for piece in pieces}
        taken = 0
        for piece in pieces:
            start = piece.start()
            for length in self._lengths.get(piece[0], ()) if start >= taken else ():
                if start + length in ends and text[start : start + length] in self._entries:
                    taken = start + length
                    yield start, taken
                    break

    def digest(self) -> str:
        """The same for the same entries, however their file was saved."""
        return hashlib.sha256(json.dumps(self._entries, sort_keys=True).encode()).hexdigest()


def as_lexicon(given: PathLike | Lexicon | None) -> Lexicon | None:
    return given if given is None or isinstance(given, Lexicon) else Lexicon.read(given)


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _fault(cells: list[str], entry: Entry, earlier: Entry) -> str | None:
    layout = "write a form, a lemma and a UPOS, with tabs between them and _ for no value"
    if len(cells) > 1 + len(_COLUMNS):
        return f"the line has {len(cells)} columns; {layout}"
    if not cells[0]:
        return f"the line has no form; {layout}"
    if "upos" in entry and entry["upos"] not in _UNIVERSAL_TAGS:
        return f"{entry['upos']!r} is not a UPOS; write one of {' '.join(_UNIVERSAL_TAGS)}"
    for column, value in entry.items():
        if earlier.get(column, value) != value:
            return f"an earlier line gives this form the {column} {earlier[column]!r}; keep one"
    return None
