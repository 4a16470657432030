"""Shows a tokenizer the plain view of a text, and finds its tokens in the user's characters."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from hierparse.tokenization.contract import Token
from hierparse.tokenization.normalization import JOINED_LINES
from hierparse.tokenization.typography import INVISIBLE, PLAIN_CHARACTERS

# The part of the plain view that moves no character.
ONE_FOR_ONE = {code: usual for code, usual in PLAIN_CHARACTERS.items() if len(usual) == 1}

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_EXPANDING = "".join(map(chr, PLAIN_CHARACTERS.keys() - ONE_FOR_ONE.keys()))
_MAY_MOVE = regex.compile(rf"[{_EXPANDING}\p{{Cf}}\p{{Variation_Selector}}]")


class PlainView:
    """`text` is the plain view of `given`, less the characters at the `hidden` places.

    What is not shown belongs to the character before it, or after a space to the one after it.
    """

    def __init__(self, given: str, hidden: Sequence[int] = ()) -> None:
        self._given = given
        # Where each plain character begins in the given text, then the end. None if nothing moves.
        self._edges: list[int] | None = None
        # Most texts have few distinct characters to replace, so each is dealt with at once.
        unusual = "`" + "".join(set(_NOT_ASCII.findall(given)))
        text = given
        for character in unusual:
            text = text.replace(character, ONE_FOR_ONE.get(ord(character), character))
        moving = "".join(_MAY_MOVE.findall(unusual))
        if not moving and JOINED_LINES not in given:
            self.text = text
            return
        whole, edges = _with_edges(text, moving, hidden)
        # The edge of a passage's context may have left a space outside.
        self.text = whole.strip(" ")
        first = whole.index(self.text)
        self._edges = edges[first : first + len(self.text) + 1]

    def place_of(self, given_place: int) -> int:
        return given_place if self._edges is None else bisect_left(self._edges, given_place)

    def restore(self, tokens: list[Token]) -> list[Token]:
        """Tokens of the plain text as tokens of the given one."""
        if self.text == self._given:
            return tokens
        if self._edges is None:
            return [t._replace(words=self._words(t)) if t.words else t for t in tokens]
        restored: list[Token] = []
        for token in tokens:
            start, end = self._edges[token.start], self._edges[token.end]
            words = token.words and self._words(token)
            if start < end:
                restored.append(Token(start, end, token.sentence_end, words, token.spellings))
            else:  # the rest of a ligature, which the token before it has whole
                restored[-1] = restored[-1]._replace(sentence_end=token.sentence_end)
        return restored

    def _words(self, token: Token) -> tuple[str, ...]:
        """What a word has in common with its token is written as the user wrote it."""
        form, edges = self.text[token.start : token.end], self._edges or range(len(self.text) + 1)
        if form == self._given[edges[token.start] : edges[token.end]]:
            return token.words
        written = [self._given[edges[k] : edges[k + 1]] for k in range(token.start, token.end)]
        characters = list(spelled := "".join(token.words))
        if spelled == form:
            characters = written
        else:
            for source, target, size in SequenceMatcher(None, form, spelled).get_matching_blocks():
                characters[target : target + size] = written[source : source + size]
        bounds = itertools.pairwise(itertools.accumulate(map(len, token.words), initial=0))
        words = tuple(filter(None, ("".join(characters[start:end]) for start, end in bounds)))
        return words if len(words) > 1 else ()


def _with_edges(given: str, moving: str, hidden: Sequence[int]) -> tuple[str, list[int]]:
    invisible = set(hidden)
    if moving.strip(_EXPANDING):
        invisible.update(k for match in INVISIBLE.finditer(given) for k in range(*match.span()))
    places = (match.start() for match in re.finditer(f"[{moving}{JOINED_LINES}]", given))
    pieces, edges, done = [], [0], 0
    for place in sorted([*hidden, *places]):
        pieces.append(given[done:place])
        edges += range(done + 1, place + 1)
        done, character = place + 1, given[place]
        if place in invisible or character == JOINED_LINES:
            if len(edges) > 1 and given[edges[-1] - 1] != " ":
                shared = bisect_left(edges, edges[-1])  # by all that a ligature became
                edges[shared:] = [done] * (len(edges) - shared)
        else:
            pieces.append(character.translate(PLAIN_CHARACTERS))
            edges += [done] * len(pieces[-1])
    pieces.append(given[done:])
    edges += range(done + 1, len(given) + 1)
    return "".join(pieces), edges
