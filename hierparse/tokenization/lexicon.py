"""A user's own words: each stays one token, and may have a lemma and a tag."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import regex

from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER
from hierparse.text.typography import plain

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
