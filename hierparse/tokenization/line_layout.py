"""Tells the line break after a heading or a list item from one that only wraps prose."""

import enum
import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import regex

from hierparse.files import NumberedLines
from hierparse.tokenization.scripts import UNSPACED
from hierparse.tokenization.typography import plain

_BULLETS = "•◦▪▫●○■□‣⁃"
_ITEM = regex.compile(rf"[{_BULLETS}]|(?:--?|[*+·]|#{{1,6}}|\d{{1,2}}[.)]|\(?\w\)) ")
_MARKED_HEADING = regex.compile(r"#{1,6} \D|(?:[=*_\-] ?){4,}$|[=*]{3}$")
_FIRST_WORD = regex.compile(rf"[{UNSPACED}]|[^ {UNSPACED}]+")
_CAN_WRAP = regex.compile(rf"[ {UNSPACED}]")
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


def with_endings(lines: NumberedLines) -> Iterator[tuple[int, str, Ending]]:
    """It reads ahead, but not past a blank line."""
    for is_blank, run in itertools.groupby(lines, lambda line: not line[1].strip()):
        start = list(itertools.islice(run, 2))
        if is_blank or len(start) == 1:
            yield from ((number, line, Ending.WRAP) for number, line in itertools.chain(start, run))  # noqa: B031
        else:
            yield from _paragraph(itertools.chain(start, run))  # noqa: B031


def _paragraph(lines: NumberedLines) -> Iterator[tuple[int, str, Ending]]:
    rest = (_Line(number, line, plain(line).strip()) for number, line in lines)
    ahead = deque(itertools.islice(rest, _LINES_AHEAD))
    behind: deque[_Line] = deque(maxlen=_LINES_BEHIND)
    opens_sentence, in_item = True, False
    while ahead:
        line = ahead.popleft()
        ahead.extend(itertools.islice(rest, _LINES_AHEAD - len(ahead)))
        in_item |= opens_sentence and _ITEM.match(line.text) is not None
        width = max(
            (len(text) for *_, text in (*behind, line, *ahead) if _CAN_WRAP.search(text)), default=0
        )
        ending = _ending(line.text, ahead, width, opens_sentence, in_item) if ahead else Ending.WRAP
        yield line.number, line.given, ending
        behind.append(line)
        in_item &= ending is not Ending.BLOCK
        opens_sentence = ending is not Ending.WRAP or _ENDS_WITH_STOP.match(line.text) is not None


def _ending(
    text: str, ahead: deque[_Line], width: int, opens_sentence: bool, in_item: bool
) -> Ending:
    following = ahead[0].text
    first_word = _FIRST_WORD.match(following)
    # What the line would have needed to take the next word too.
    needed = len(text) + 1 + (first_word.end() if first_word else 0)
    has_room = needed <= _SHORT * max(width, _NARROW_WIDTH)
    if opens_sentence and _MARKED_HEADING.match(text):
        return Ending.BLOCK
    if _ITEM.match(following) or _MARKED_HEADING.match(following):
        in_list = in_item or (len(ahead) > 1 and _ITEM.match(ahead[1].text))
        if in_list or has_room or text.endswith(":") or following[0] in _BULLETS:
            return Ending.BLOCK
    if _STARTS_IN_LOWER_CASE.match(following) or _GOES_ON.match(text):
        return Ending.WRAP
    if in_item:
        return Ending.BLOCK if has_room and not ahead[0].given[0].isspace() else Ending.WRAP
    if _ENDS_WITH_STOP.match(text):
        return Ending.DOUBTFUL if needed <= _SHORT * width else Ending.WRAP
    return _heading_ending(text, following, needed, width) if opens_sentence else Ending.WRAP


def _heading_ending(text: str, following: str, needed: int, width: int) -> Ending:
    # A line that ends with its sentence does not show how wide lines may be.
    hides_width = bool(_CAN_WRAP.search(following) and _ENDS_WITH_STOP.match(following))
    is_title = text[:1].isupper() and not _LONG_LOWER_CASE_WORD.search(text)
    share = _SHORT if is_title or width >= _USUAL_WIDTH else _VERY_SHORT
    is_heading = needed <= share * width or (hides_width and is_title and " " not in text)
    if is_heading and not _ENDS_WITH_SMALL_WORD.match(text):
        return Ending.BLOCK
    is_short = needed <= _SHORT * max(width, _NARROW_WIDTH * hides_width)
    return Ending.DOUBTFUL if is_short else Ending.WRAP
