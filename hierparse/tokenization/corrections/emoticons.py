"""Finds emoticons that are made of punctuation and letters, such as `:-)`."""

from collections.abc import Iterator

import regex

from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER

_WITH_BRACKETS = (
    r"[:;=](?<!&#?\w{1,9};|[:;=].)'?[\-^]?(?:\)++|\(++(?![^\s.,!?]))|\([\^>][_.\-o]?[\^<]\)"
)
# Those that could also be part of a word, a path or a formula must stand apart.
_APART = (
    r"(?<=\p{Ll}{2})[:;]-?[DP]"
    r"|(?<!\S)(?:[:;=]'?-?[DPpOo/\\|*\]]|</?3++|\^[_.\-]?\^|[\-T>]_++[\-T<])"
)
_EMOTICON = regex.compile(
    rf"(?:{_WITH_BRACKETS})(?!{LETTER})|(?:{_APART})(?=[.,!?]*+(?: |$))", regex.V1
)
# Every emoticon has one of these as its first or second character.
_CLUE = regex.compile(r"[:;=<^_>]")
_OPEN_BRACKET = regex.compile(r"(?<=(?<![:;\-])\([^()]{0,200}\S)")


def emoticons(text: str) -> Iterator[Span]:
    """After a word, a mouth that closes an open bracket is that bracket, as in `(see below:)`."""
    done = 0
    for clue in _CLUE.finditer(text):
        for start in range(max(clue.start() - 1, done), clue.end()):
            if match := _EMOTICON.match(text, start):
                if not (match[0][1:] == ")" and _OPEN_BRACKET.match(text, start)):
                    yield match.span()
                done = match.end()
                break
