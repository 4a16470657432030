"""Finds emoticons that are made of punctuation and letters, such as `:-)`."""

from collections.abc import Iterator

import regex

from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER

_BRACKET_MOUTH = r"[:;=](?<!&#?\w{1,9};|[:;=].)'?[\-^]?(?:\)++|\(++(?![^\s.,!?]))"
# Those that could also be part of a word, a path or a formula stand alone.
_ALONE = (
    r"[:;=](?<!\S.)'?-?[DPpOo/\\|*\]]|<(?<!\S.)/?3++|\^(?<!\S.)[_.\-]?\^|[\-T>](?<!\S.)_++[\-T<]"
)
_EMOTICON = regex.compile(
    rf"{_BRACKET_MOUTH}(?!{LETTER})|(?:{_ALONE})(?=[.,!?]*+(?: |$))", regex.V1
)
_MAY_HAVE_ONE = regex.compile(r"[:;=<^_]")


def emoticons(text: str) -> Iterator[Span]:
    """After a word, a mouth that closes an open bracket is that bracket, as in `(see below:)`."""
    for mark in _MAY_HAVE_ONE.finditer(text):
        start = max(mark.start() - (mark[0] == "_"), 0)
        if match := _EMOTICON.match(text, start):
            nearby = text[max(start - 200, 0) : start]
            is_open = nearby.rfind("(") > nearby.rfind(")")
            if not (is_open and match[0][1:] == ")" and nearby[-1] != " "):
                yield match.span()
