"""Shows a tokenizer the plain view of a text, and finds its tokens in the user's characters."""

import itertools
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import regex

from hierparse.text.normalization import JOINED_LINES, lower
from hierparse.text.offsets import OffsetMap, Replacement, replaced
from hierparse.text.tokens import Token
from hierparse.text.typography import INVISIBLE, PLAIN_CHARACTERS

# The part of the plain view that moves no character.
ONE_FOR_ONE = {code: usual for code, usual in PLAIN_CHARACTERS.items() if len(usual) == 1}

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_EXPANDING = "".join(map(chr, PLAIN_CHARACTERS.keys() - ONE_FOR_ONE.keys()))
_MAY_MOVE = regex.compile(rf"[{_EXPANDING}\p{{Cf}}\p{{Variation_Selector}}]")


class View:
    """`text` is shown in place of `given`. `offsets` lead back, and are None if nothing moves.

    What is not shown belongs to the character before it, or after a space to the one after it.
    """

    def __init__(self, given: str, text: str, offsets: OffsetMap | None = None) -> None:
        self._given, self._offsets = given, offsets
        # The edge of a passage's context may have left a space outside.
        self.text = text.strip(" ") if offsets else text
        self._first = text.index(self.text) if offsets else 0

    def place_of(self, given_place: int) -> int:
        if self._offsets is None:
            return given_place
        return self._offsets.place_of(given_place) - self._first

    def _edge(self, place: int) -> int:
        """Where the character at this place of the shown text begins in the given one."""
        if self._offsets is None:
            return place
        whole_place = place + self._first
        if not place or self.text[place - 1] == " ":
            return self._offsets.end(whole_place)
        # The first character of an expansion stands for it all, and the others for nothing.
        while (edge := self._offsets.start(whole_place)) == self._offsets.end(whole_place + 1):
            whole_place += 1
        return edge

    def restore(self, tokens: list[Token]) -> list[Token]:
        """Tokens of the shown text as tokens of the given one."""
        if self.text == self._given:
            return tokens
        if self._offsets is None:
            return [t._replace(words=self._words(t)) if t.words else t for t in tokens]
        restored: list[Token] = []
        for token in tokens:
            start, end = self._edge(token.start), self._edge(token.end)
            words = token.words and self._words(token)
            if start < end:
                restored.append(Token(start, end, token.sentence_end, words, token.spellings))
            else:  # the rest of a ligature, which the token before it has whole
                restored[-1] = restored[-1]._replace(sentence_end=token.sentence_end)
        return restored

    def _words(self, token: Token) -> tuple[str, ...]:
        """What a word has in common with its token is written as the user wrote it."""
        form = self.text[token.start : token.end]
        if form == self._given[self._edge(token.start) : self._edge(token.end)]:
            return token.words
        edges = itertools.pairwise(map(self._edge, range(token.start, token.end + 1)))
        written = [self._given[start:end] for start, end in edges]
        characters = list(spelled := "".join(token.words))
        if spelled == form:
            characters = written
        else:
            for source, target, size in SequenceMatcher(None, form, spelled).get_matching_blocks():
                characters[target : target + size] = written[source : source + size]
        if (whole := "".join(written)).islower():
            characters = list(map(lower, characters))
        elif whole.isupper() and len(whole) > 1:
            characters = list(map(str.upper, characters))
        bounds = itertools.pairwise(itertools.accumulate(map(len, token.words), initial=0))
        words = tuple(filter(None, ("".join(characters[start:end]) for start, end in bounds)))
        return words if len(words) > 1 else ()


class PlainView(View):
    """The plain view of `given`, less the characters at the `hidden` places."""

    def __init__(self, given: str, hidden: Sequence[int] = ()) -> None:
        # Most texts have few distinct characters to replace, so each is dealt with at once.
        unusual = "`" + "".join(set(_NOT_ASCII.findall(given)))
        text, offsets = given, None
        for character in unusual:
            text = text.replace(character, ONE_FOR_ONE.get(ord(character), character))
        moving = "".join(_MAY_MOVE.findall(unusual))
        if moving or JOINED_LINES in given:
            text, offsets = replaced(text, _replacements(text, moving, hidden))
        super().__init__(given, text, offsets)


def _replacements(given: str, moving: str, hidden: Sequence[int]) -> Iterator[Replacement]:
    invisible = set(hidden)
    if moving.strip(_EXPANDING):
        invisible.update(k for match in INVISIBLE.finditer(given) for k in range(*match.span()))
    places = (match.start() for match in re.finditer(f"[{moving}{JOINED_LINES}]", given))
    for place in sorted([*hidden, *places]):
        is_shown = place not in invisible and given[place] != JOINED_LINES
        yield place, place + 1, given[place].translate(PLAIN_CHARACTERS) if is_shown else ""
