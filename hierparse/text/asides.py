"""Footnote marks and marks of emphasis, which a tokenizer reads past and gets back as tokens."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

import regex

from hierparse.text.offsets import Span, replaced
from hierparse.text.scripts import LETTER
from hierparse.text.spans import part_of
from hierparse.text.tokens import Token

_NUMBERS = r"\^?\d{1,3}(?:(?:, ?|--?)\d{1,3}){0,9}"
_NAME = r"\p{L}{1,2}|[ivx]{3,4}|\p{Ll}{1,15} (?:\d{1,3}|\p{Ll}{2,15})"
_NOTE = rf"\[(?:{_NUMBERS}|{_NAME})\]"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_AFTER_PUNCTUATION = r"(?<=[^ ][\p{Terminal_Punctuation}\"')])"
# Each looks for its rare first character before it looks behind.
_FOOTNOTES = regex.compile(
    rf"(?=\[)(?:{_AFTER_PUNCTUATION}(?:{_NOTE})+(?!{LETTER})|(?<=\p{{L}})(?:\[{_NUMBERS}\])+(?!{LETTER}))"
    rf"|(?=[{_RAISED}]){_AFTER_PUNCTUATION}[{_RAISED}]+(?:,[{_RAISED}]+)*(?!{LETTER})",
    regex.V1,
)
_MAY_HAVE_FOOTNOTE = regex.compile(rf"[\[{_RAISED}]")
# A raised number as it is pasted from a page. The word is too long for an abbreviation.
_PASTED_FOOTNOTE = regex.compile(r"\.(?<=\p{Ll}{5}\.)\"?\K\d{1,3}(?= \p{Lu})")

_EMPHASIS = regex.compile(
    r"(?<![\w*/\\])(?P<opening>[*_]{1,3})(?![ *_]).{1,500}?(?<![ *_])"
    r"(?P<closing>(?P=opening)|[*_]{3})(?![\w*/]|\.\w)"
)

_MARK = regex.compile(rf"[{_RAISED}]+|[*_]+|\w+|--|[^ ]")


class Asides:
    """`text` is `whole` without its asides. `kept` finds the spans in which none may lie."""

    def __init__(self, whole: str, kept: Callable[[str], Iterable[Span]]) -> None:
        self._whole = self.text = whole
        self._spans = sorted(_find(whole))
        if not self._spans:
            return
        taken = {place for span in kept(whole) for place in range(*span)}
        self._spans = [span for span in self._spans if taken.isdisjoint(range(*span))]
        self.text, self._offsets = replaced(whole, ((*span, "") for span in self._spans))

    def restore(self, tokens: list[Token]) -> list[Token]:
        """The tokens of the whole text. A sentence ends after the asides on its last token."""
        if not self._spans:
            return tokens
        marks = [match for span in self._spans for match in _MARK.finditer(self._whole, *span)]
        restored = [Token(*mark.span()) for mark in marks]
        places = sorted(set(self._offsets.places))  # where asides were taken out
        for token in tokens:
            parts = [token]
            if gaps := places[bisect_right(places, token.start) : bisect_left(places, token.end)]:
                bounds = itertools.pairwise([token.start, *gaps, token.end])
                parts = [part for span in bounds for part in part_of(self.text, token, *span)]
            restored += (part.moved(self._offsets) for part in parts)
        restored.sort()
        trailing = {place for start, end in self._spans for place in range(start + 1, end)}
        trailing.update(start for start, _ in self._spans if self._whole[start - 1 : start].strip())
        for number, token in enumerate(restored[1:]):
            before = restored[number]
            if token.start in trailing:
                restored[number] = before._replace(sentence_end=0.0)
                restored[number + 1] = token._replace(sentence_end=before.sentence_end)
        return restored


def _find(text: str) -> Iterator[Span]:
    if "[" in text or (not text.isascii() and _MAY_HAVE_FOOTNOTE.search(text)):
        yield from (match.span() for match in _FOOTNOTES.finditer(text))
    yield from (match.span() for match in _PASTED_FOOTNOTE.finditer(text))
    if "_" in text or "*" in text:
        marks = _EMPHASIS.finditer(text, overlapped=True)  # one may lie inside another
        yield from {match.span(name) for match in marks for name in ("opening", "closing")}
