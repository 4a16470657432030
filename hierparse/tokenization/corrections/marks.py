"""Which quotes, brackets and dashes of a plain text open something, and which close it."""

import functools
import re

import regex

from hierparse.text.tokens import Token

_ALWAYS_OPENS = regex.compile(r"[\p{Ps}¿¡]+")
_ALWAYS_CLOSES = regex.compile(r"\p{Pe}+")
_QUOTES = regex.compile(r"[\"']+")
_DASHES = regex.compile(r"\p{Pd}+")
_QUOTE = re.compile(r"\"|'(?:(?<!\w')|(?!\w))")  # and no apostrophe inside a word
_QUOTES_AND_SPACE = re.compile(r"[\"']{2,3}(?: |$)")
_FOLLOWS_CLOSING = re.compile(r" ?(?:[,;)\]。]|\.(?!\.)|$)|[:!?]")


class PairedMarks:
    def __init__(self, text: str) -> None:
        self._text = text

    def opens(self, token: Token) -> bool:
        """Whether the token is a mark that belongs to what follows."""
        text, start, end = self._text, token.start, token.end
        if _QUOTES.fullmatch(text, start, end):
            return start in self._opening_quotes
        if _DASHES.fullmatch(text, start, end):
            return text[start - 1 : start] in " " and text[end : end + 1] not in " "
        return _ALWAYS_OPENS.fullmatch(text, start, end) is not None

    def closes(self, token: Token) -> bool:
        """Whether the token is a quote or a bracket that belongs to what precedes it."""
        text, start, end = self._text, token.start, token.end
        if _QUOTES.fullmatch(text, start, end):
            is_apostrophe = text[start] == "'" and not _QUOTE.match(text, start)
            return not is_apostrophe and start not in self._opening_quotes
        return text[start - 1] != " " and _ALWAYS_CLOSES.fullmatch(text, start, end) is not None

    @functools.cached_property
    def _opening_quotes(self) -> set[int]:
        """A quote's neighbours say which end it is. Where they do not, quotes take turns.

        Those set off by spaces keep their own turns, since they often hold others that are not.
        """
        text, places = self._text, set()
        unclosed: set[tuple[str, bool]] = set()
        for match in _QUOTE.finditer(text):
            place = match.start()
            before, after = text[place - 1 : place] or " ", text[place + 1 : place + 2] or " "
            opens = _opens_by_neighbours(text, place, before, after, place - 1 in places)
            tight, spaced = (match[0], False), (match[0], True)
            if opens is None:
                opens = tight not in unclosed and (before != " " or spaced not in unclosed)
            if opens:
                places.add(place)
                unclosed.add(spaced if after == " " else tight)
            else:
                unclosed.discard(spaced if before == " " and spaced in unclosed else tight)
        return places


def _opens_by_neighbours(
    text: str, place: int, before: str, after: str, follows_opening: bool
) -> bool | None:
    if place == 0 or follows_opening or before in "([":
        return True
    if _FOLLOWS_CLOSING.match(text, place + 1):
        return False
    if before != " " and _QUOTES_AND_SPACE.match(text, place):
        return False
    if (before == " ") != (after == " "):
        return before == " "
    previous, following = text[place - 1 - (before == " ")], text[place + 2 : place + 3]
    if previous in ":(":
        return True
    return False if previous in ".?!" and after == " " and following.islower() else None
