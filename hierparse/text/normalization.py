"""Turns lines into the passages that tokenizers take, and remembers where each part came from."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from hierparse.errors import InputError
from hierparse.files import NumberedLines
from hierparse.text.line_layout import Ending, with_endings
from hierparse.text.offsets import OffsetMap, Span
from hierparse.text.scripts import UNSPACED
from hierparse.text.typography import plain

PARAGRAPH_BREAK = "\n"
# Stands where a line ended in a hyphen, and is never written. No input holds this character.
JOINED_LINES = "\x00"

_LINE_BREAK = "\r"  # stands for a space until the next line is known
_BREAK_WITHOUT_SPACE = regex.compile(
    rf"[{UNSPACED}][{UNSPACED}\d‘-”\"'…—·]|[\d‘-”\"'…—·][{UNSPACED}]",
)
_SOFT_HYPHEN = "\xad"
# What follows the hanging hyphen of "pre- and post-war" or "Ein- und Ausgang", but not of "col-or".
_COORDINATION = re.compile(r"(?:and|or) \w+[-‐‑]\w|(?:und|oder|bzw\.|sowie) ")
_WORD = re.compile(r"\S+")
_SINGLY_SPACED_WORDS = re.compile(r"\S+(?: \S+){0,1000}")
_FORMAT_CHARACTER = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_VISIBLE = regex.compile(r"[^\p{Cf}\p{Variation_Selector}\s\x1c-\x1f]")
_GRAPHEME = regex.compile(r"\X")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")

PASSAGE_CHARACTERS = 20_000
# On each side of a cut. It is more than a tokenizer looks at, so none takes the cut for an end.
_CONTEXT_CHARACTERS = 600
# How far a cut moves on to reach a space, which keeps it out of even a long URL.
_REACH_CHARACTERS = 4_000


class Origins:
    """Says at which offset and on which line of the input a place of the normalised text stood.

    source_map: leads further back, if the input's lines were themselves taken out of a file.
    short_line_ends: the places where a line ended that may be a heading.
    """

    def __init__(self, source_map: OffsetMap | None = None) -> None:
        self._offsets, self._source_map = OffsetMap(), source_map
        self._lines: list[int] = []  # of each mark
        self.short_line_ends: set[int] = set()

    def mark(self, place: int, offset: int, line: int) -> None:
        self._offsets.mark(place, offset)
        self._lines.append(line)

    def line(self, place: int) -> int:
        return self._lines[bisect_right(self._offsets.places, place) - 1]

    def span(self, start: int, end: int) -> Span:
        span = self._offsets.span(start, end)
        return self._source_map.span(*span) if self._source_map else span

    def part(self, start: int, end: int) -> "Origins":
        """A copy that knows only the places from `start` to `end`."""
        part = Origins(self._source_map)
        part._offsets, marks = self._offsets.part(start, end)
        part._lines = self._lines[marks]
        part.short_line_ends = {place for place in self.short_line_ends if start <= place <= end}
        return part

    def forget_before(self, place: int) -> None:
        del self._lines[: self._offsets.forget_before(place)]
        self.short_line_ends -= {end for end in self.short_line_ends if end < place}


def normalize(
    lines: NumberedLines, source: str, origins: Origins, line_is_paragraph: bool = False
) -> Iterator[str]:
    """Pieces of text in NFC with single spaces, and `PARAGRAPH_BREAK`, which takes no place.

    Format characters that stand alone join the word before them, or at the start of a paragraph
    the word after them. Offsets are right if the lines have their endings.
    """
    place = offset = 0
    separator = last_piece = ""  # what comes before the next visible piece
    ended = ((*line, Ending.BLOCK) for line in lines) if line_is_paragraph else with_endings(lines)
    for number, line, ending in ended:
        if _NOT_TEXT.search(line):
            raise InputError(source, number, "this is not text: it holds a NUL or a lone surrogate")
        start = int(line.startswith("\ufeff"))
        has_format = not line.isascii() and _FORMAT_CHARACTER.search(line, start)
        is_filled = has_visible(line)
        for match in (_WORD if has_format else _SINGLY_SPACED_WORDS).finditer(line, start):
            piece = unicodedata.normalize("NFC", match[0])
            is_visible = not has_format or _VISIBLE.search(piece)
            if separator == PARAGRAPH_BREAK and is_filled:
                yield PARAGRAPH_BREAK
                separator = ""
            elif separator and is_visible and (gap := _gap(separator, last_piece, piece)):
                yield gap
                place += 1
            _mark(origins, match[0], piece, place, offset + match.start(), number)
            yield piece
            place += len(piece)
            if is_visible:
                separator, last_piece = " ", piece
        if separator in (" ", _LINE_BREAK):
            ends_paragraph = ending is Ending.BLOCK or not _WORD.search(line, start)
            separator = PARAGRAPH_BREAK if ends_paragraph else _LINE_BREAK
        if ending is Ending.DOUBTFUL:
            origins.short_line_ends.add(place)
        offset += len(line)


def has_visible(text: str) -> bool:
    return _VISIBLE.search(text) is not None


def _gap(separator: str, before: str, after: str) -> str:
    """What stands between two pieces: a space, `JOINED_LINES` or nothing."""
    if separator != _LINE_BREAK:
        return " "
    if _BREAK_WITHOUT_SPACE.match(before[-1] + after[0]):
        return ""
    if after[0].isalnum() and _is_inside_word(before[-2:-1]):
        if before[-1] == _SOFT_HYPHEN:
            return ""
        if plain(before[-1]) == "-" and not _COORDINATION.match(after):
            return JOINED_LINES
    return " "


def _is_inside_word(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "LMN"


def _mark(origins: Origins, given: str, piece: str, place: int, offset: int, line: int) -> None:
    """Marks both ends of a piece, and the end of each grapheme cluster that changed its length."""
    origins.mark(place, offset, line)
    if piece != given:
        shift = 0
        for cluster in _GRAPHEME.finditer(given):
            if change := len(unicodedata.normalize("NFC", cluster[0])) - len(cluster[0]):
                shift += change
                origins.mark(place + cluster.end() + shift, offset + cluster.end(), line)
    origins.mark(place + len(piece), offset + len(given), line)


def lower(word: str) -> str:
    """Lower case of the same length, which `str.lower` does not give for the Turkish İ."""
    return word.replace("İ", "i").lower()


class Passage(NamedTuple):
    """`text[start:stop]` is the passage, and the rest is its context within the paragraph.

    place: where `text` begins in the whole normalised text.
    """

    text: str
    start: int
    stop: int
    place: int

    @property
    def own_text(self) -> str:
        return self.text[self.start : self.stop]

    @property
    def opens_paragraph(self) -> bool:
        return self.start == 0

    @property
    def closes_paragraph(self) -> bool:
        return self.stop == len(self.text)

    @property
    def characters(self) -> int:
        """How many of the user's characters other than spaces the passage has."""
        return len(self.own_text.replace(" ", "").replace(JOINED_LINES, ""))

    def without_first(self, characters: int) -> "Passage":
        """The passage less this many characters other than spaces."""
        places = [
            k for k in range(self.start, self.stop) if self.text[k] not in (" ", JOINED_LINES)
        ]
        return self._replace(start=places[characters])


def cut_passages(pieces: Iterable[str]) -> Iterator[Passage]:
    """Passages of bounded size. The cuts depend on the text alone, and not on its pieces."""
    needed = PASSAGE_CHARACTERS + _REACH_CHARACTERS + _CONTEXT_CHARACTERS
    held: list[str] = []
    length = start = place = 0
    for piece in pieces:
        if piece == PARAGRAPH_BREAK:
            yield Passage("".join(held), start, length, place)
            held, length, start, place = [], 0, 0, place + length
            continue
        held.append(piece)
        length += len(piece)
        while length - start > needed:
            text = "".join(held)
            least = start + PASSAGE_CHARACTERS
            stop = text.find(" ", least, least + _REACH_CHARACTERS) + 1 or least
            yield Passage(text[: stop + _CONTEXT_CHARACTERS].rstrip(" "), start, stop, place)
            held = [text[stop - _CONTEXT_CHARACTERS :].lstrip(" ")]
            dropped = length - len(held[0])
            length, start, place = length - dropped, stop - dropped, place + dropped
    if held:
        yield Passage("".join(held), start, length, place)
