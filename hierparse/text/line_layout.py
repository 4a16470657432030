"""Tells the line break after a heading or a list item from one that only wraps prose."""

import enum
import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import regex

from hierparse.files import NumberedLines
from hierparse.text.scripts import UNSPACED
from hierparse.text.typography import plain

_BULLETS = "•◦▪▫●○■□‣⁃"
_ITEM = regex.compile(rf"[{_BULLETS}]|(?:--?|[*+·]|#{{1,6}}|\d{{1,2}}[.)]|\(?\w\)) ")
_MARKED_HEADING = regex.compile(r"#{1,6} \D|(?:[=*_\-] ?){4,}$|[=*]{3}$")
_FIRST_WORD = regex.compile(rf"[{UNSPACED}]|[^ {UNSPACED}]+")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_STARTS_IN_LOWER_CASE = regex.compile(r"[\p{Ps}\"'*_]*\p{Ll}|[\p{Pe}\p{Terminal_Punctuation}]")
_ENDS_WITH_STOP = regex.compile(r"(?r)\p{Sentence_Terminal}(?: ?[\p{Pe}\"'*_]|\[\d+\])*")
_GOES_ON = regex.compile(r"(?r)[,;、&\-\p{Ps}]")
_ENDS_WITH_SMALL_WORD = regex.compile(r"(?r) \p{Ll}{1,3}")
_LONG_LOWER_CASE_WORD = regex.compile(r"(?<![^ ])\p{Ll}{4}")

_LINES_BEHIND, _LINES_AHEAD = 3, 2
# Shares of the width of the lines around. A wrapped line is full, but for proportional type.
_SHORT, _VERY_SHORT = 0.8, 0.5
# Text is rarely wrapped at less than the first, and often at the second.
_NARROW_WIDTH, _USUAL_WIDTH = 40, 60


class Ending(enum.Enum):
    WRAP = enum.auto()
    DOUBTFUL = enum.auto()  # the tokenizer decides, but needs little evidence
    BLOCK = enum.auto()  # a heading or a list item is a paragraph of its own


class _Line(NamedTuple):
    number: int
    given: str
    text: str  # plain, and without white space around it
    width: int  # 0 for a single word, which may be wider than the page

    @classmethod
    def of(cls, number: int, given: str) -> "_Line":
        text = plain(given).strip()
        return cls(number, given, text, len(text) if _can_wrap(text) else 0)


def with_endings(lines: NumberedLines) -> Iterator[tuple[int, str, Ending]]:
    """Adds each line's kind of ending. This reads ahead, but not past a blank line."""
    for _, run in itertools.groupby(lines, lambda line: not line[1].strip()):
        yield from _with_endings(run)


def _with_endings(run: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, Ending]]:
    start = list(itertools.islice(run, 2))
    if len(start) == 1 or not start[0][1].strip():
        yield from ((number, line, Ending.WRAP) for number, line in itertools.chain(start, run))
        return
    rest = itertools.starmap(_Line.of, itertools.chain(start, run))
    ahead = deque(itertools.islice(rest, _LINES_AHEAD))
    widths = deque((line.width for line in ahead), _LINES_BEHIND + 1 + _LINES_AHEAD)
    opens_sentence, in_item = True, False
    while ahead:
        number, given, text, _ = ahead.popleft()
        if added := next(rest, None):
            ahead.append(added)
            widths.append(added.width)
        in_item |= opens_sentence and _ITEM.match(text) is not None
        ending = Ending.WRAP
        if ahead:
            ending = _ending(text, ahead, max(widths), opens_sentence, in_item)
        yield number, given, ending
        in_item &= ending is not Ending.BLOCK
        opens_sentence = ending is not Ending.WRAP or _ends_with_stop(text)


def _ending(
    text: str, ahead: deque[_Line], width: int, opens_sentence: bool, in_item: bool
) -> Ending:
    following = ahead[0].text
    if opens_sentence and _MARKED_HEADING.match(text):
        return Ending.BLOCK
    if following[:2].isalpha() and following[0] != following[0].title():
        return Ending.WRAP  # as most lines are, so it comes early
    first_word = _FIRST_WORD.match(following)
    # What the line would have needed to take the next word too.
    needed = len(text) + 1 + (first_word.end() if first_word else 0)
    has_room = needed <= _SHORT * max(width, _NARROW_WIDTH)
    if _ITEM.match(following) or _MARKED_HEADING.match(following):
        in_list = in_item or (len(ahead) > 1 and _ITEM.match(ahead[1].text))
        if in_list or has_room or text.endswith(":") or following[0] in _BULLETS:
            return Ending.BLOCK
    if _STARTS_IN_LOWER_CASE.match(following) or _GOES_ON.match(text):
        return Ending.WRAP
    if in_item:
        return Ending.BLOCK if has_room and not ahead[0].given[0].isspace() else Ending.WRAP
    if _ends_with_stop(text):
        return Ending.DOUBTFUL if needed <= _SHORT * width else Ending.WRAP
    return _heading_ending(text, following, needed, width) if opens_sentence else Ending.WRAP


def _heading_ending(text: str, following: str, needed: int, width: int) -> Ending:
    # A line that ends with its sentence does not show how wide lines may be.
    hides_width = _can_wrap(following) and _ends_with_stop(following)
    is_title = text[:1].isupper() and not _LONG_LOWER_CASE_WORD.search(text)
    share = _SHORT if is_title or width >= _USUAL_WIDTH else _VERY_SHORT
    is_heading = needed <= share * width or (hides_width and is_title and " " not in text)
    if is_heading and not _ENDS_WITH_SMALL_WORD.match(text):
        return Ending.BLOCK
    is_short = needed <= _SHORT * max(width, _NARROW_WIDTH * hides_width)
    return Ending.DOUBTFUL if is_short else Ending.WRAP


def _can_wrap(text: str) -> bool:
    return " " in text or _UNSPACED.search(text) is not None


def _ends_with_stop(text: str) -> bool:
    return not text[-1:].isalnum() and _ENDS_WITH_STOP.match(text) is not None
