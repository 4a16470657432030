"""Joins and cuts tokens, so that a stretch of the text is one of them."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter

from hierparse.text.offsets import Span
from hierparse.text.tokens import Token

_START, _END = attrgetter("start"), attrgetter("end")


def join_at(tokens: list[Token], places: set[int]) -> list[Token]:
    """Joins the tokens that touch at one of these places."""
    if not places:
        return tokens
    joined = tokens[:1]
    for token in tokens[1:]:
        if token.start in places and token.start == joined[-1].end:
            joined[-1] = Token(joined[-1].start, token.end, token.sentence_end)
        else:
            joined.append(token)
    return joined


def number_at(tokens: list[Token], place: int) -> int:
    """The number of the token that has this character, or else of the next token."""
    return bisect_right(tokens, place, key=_END)


def keep_whole(text: str, tokens: list[Token], spans: Iterable[Span]) -> None:
    """Makes each span a token, unless it lies inside a longer word, as `can` does in `can't`."""
    for start, end in spans:
        token = tokens[number_at(tokens, start)]
        outside = text[token.start : start] + text[end : token.end]
        if token.end < end or not any(map(str.isalnum, outside)):
            set_apart(text, tokens, [(start, end)])


def set_apart(text: str, tokens: list[Token], spans: Iterable[Span]) -> None:
    """Makes each span a token."""
    for start, end in spans:
        first, stop = number_at(tokens, start), bisect_left(tokens, end, key=_START)
        head, tail = tokens[first], tokens[stop - 1]
        before, after = part_of(text, head, head.start, start), part_of(text, tail, end, tail.end)
        whole = Token(start, end, 0.0 if after else tail.sentence_end)
        tokens[first:stop] = [*before, whole, *after]


def part_of(text: str, token: Token, start: int, end: int) -> list[Token]:
    """This part of the token as a token of its own, or nothing if it has only spaces."""
    form = text[start:end]
    if not form.strip(" "):
        return []
    start, end = start + form.startswith(" "), end - form.endswith(" ")
    words: tuple[str, ...] = ()
    if "".join(token.words) == text[token.start : token.end]:
        bounds = itertools.accumulate(map(len, token.words), initial=token.start)
        if inner := [bound for bound in bounds if start < bound < end]:
            words = tuple(text[a:b] for a, b in itertools.pairwise([start, *inner, end]))
    return [Token(start, end, token.sentence_end if end == token.end else 0.0, words)]
