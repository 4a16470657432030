"""What holds for the tokens of every tokenizer, whatever its rules or its treebank lacked."""

import itertools
import re
from collections.abc import Iterator, Sequence

import regex

from hierparse.tokenization.abbreviations import abbreviations
from hierparse.tokenization.addresses import address_spans, dotted_names
from hierparse.tokenization.asides import Asides
from hierparse.tokenization.broken_words import breaking_hyphens
from hierparse.tokenization.contract import Token, Tokenizer
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.plain_view import PlainView
from hierparse.tokenization.scripts import UNSPACED
from hierparse.tokenization.sentence_ends import (
    end_after_numbers,
    end_at_caseless_stops,
    end_before_capitals,
    end_no_sentence,
    settle_marks,
)
from hierparse.tokenization.spans import Span, join_at, keep_whole, number_at, set_apart
from hierparse.tokenization.speech_tags import introducing_colons, tagged_speech_ends
from hierparse.tokenization.typography import plain

_FORMS_CLUSTERS = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}\x00]")
_GRAPHEME = regex.compile(r"\X")
# Other typography has one character for each of these.
_DASH_OR_ELLIPSIS = re.compile(r"--+|\.\.\.+")
_COMMA_AFTER_WORD = regex.compile(r"[,;](?<=[\p{L}\p{M})][,;])(?<!&\w+;)(?= )")
# With separators of thousands, of decimals or of both. It looks for the separator first.
_IN_NUMBER = regex.compile(
    r"[.,](?<=(?<![\d.,])\d{1,3}(?:[.,]\d{3})*[.,])(?=(?:\d{3}[.,])*\d+(?![.,]?\d))"
    rf"(?!(?<=,)(?:\d\d?|\d{{4,}})[{UNSPACED}])"  # Chinese has no space after a clause's comma
)
_BRACKETS = '()[]{}"'
_ITEM_NUMBER = re.compile(r"\d{1,2}[.)](?= )")


class GuardedTokenizer:
    """Shows a tokenizer plain text without asides, and corrects the boundaries that it finds."""

    def __init__(
        self, tokenizer: Tokenizer, known: KnownWords | None = None, lexicon: Lexicon | None = None
    ) -> None:
        self._tokenizer, self._known, self._lexicon = tokenizer, known or KnownWords(), lexicon

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        hyphens = [breaking_hyphens(text, self._known) for text in texts]
        views = list(map(PlainView, texts, hyphens))
        shown = [Asides(view.text, self._spans_without_asides) for view in views]
        found = iter(self._tokenizer.tokenize([asides.text for asides in shown if asides.text]))
        results = []
        for text, hidden, view, asides in zip(texts, hyphens, views, shown, strict=True):
            tokens = asides.restore(self._corrected(asides.text, next(found))) if view.text else []
            tokens = _rejoined(view.text, tokens, set(map(view.place_of, hidden)))
            results.append(join_at(view.restore(tokens), _places_inside_clusters(text)))
        return results

    def _spans_without_asides(self, text: str) -> Iterator[Span]:
        return itertools.chain(address_spans(text), self._listed(text))

    def _listed(self, text: str) -> list[Span]:
        return list(self._lexicon.spans(text)) if self._lexicon else []

    def _corrected(self, text: str, tokens: list[Token]) -> list[Token]:
        """A later correction overrules an earlier one."""
        known, listed = self._known, self._listed(text)
        abbreviated, addresses = list(abbreviations(text, known)), list(address_spans(text))
        separators = _IN_NUMBER.finditer(text) if known.keeps_numbers else ()
        tokens = join_at(tokens, {place for match in separators for place in match.span()})
        set_apart(text, tokens, _entangled_dashes(text, tokens))
        set_apart(text, tokens, _entangled_commas(text, tokens))
        end_at_caseless_stops(text, tokens)
        keep_whole(text, tokens, dotted_names(text, known))
        keep_whole(text, tokens, abbreviated if known.keeps_stops else ())
        numbered = [match.span()] if (match := _ITEM_NUMBER.match(text)) else []
        end_no_sentence(tokens, [*abbreviated, *numbered])
        end_after_numbers(text, tokens, known.function_words)
        set_apart(text, tokens, _brackets_around(text, addresses))
        keep_whole(text, tokens, addresses)
        keep_whole(text, tokens, listed)
        end_before_capitals(text, tokens)
        end_no_sentence(tokens, listed)
        settle_marks(text, tokens)
        end_no_sentence(
            tokens, [*listed, *introducing_colons(text), *tagged_speech_ends(text, known)]
        )
        return tokens


def _entangled_dashes(text: str, tokens: list[Token]) -> Iterator[Span]:
    """The dashes and ellipses that have a boundary inside them, or share a token with a word."""
    for match in _DASH_OR_ELLIPSIS.finditer(text) if "--" in text or "..." in text else ():
        start, end = tokens[number_at(tokens, match.start())][:2]
        if end < match.end() or any(map(str.isalpha, text[start:end])):
            yield match.span()


def _entangled_commas(text: str, tokens: list[Token]) -> Iterator[Span]:
    """A treebank that has a space before each comma never shows how to split one off."""
    for match in _COMMA_AFTER_WORD.finditer(text):
        if tokens[number_at(tokens, match.start())].start < match.start():
            yield match.span()


def _brackets_around(text: str, spans: list[Span]) -> Iterator[Span]:
    for start, end in spans:
        while start > 0 and text[start - 1] in _BRACKETS:
            yield start - 1, start
            start -= 1
        while end < len(text) and text[end] in _BRACKETS:
            yield end, end + 1
            end += 1


def _rejoined(text: str, tokens: list[Token], places: set[int]) -> list[Token]:
    """No word ends where a line broke it. Models are to read it without that hyphen."""
    tokens = join_at(tokens, places)
    for number in (number_at(tokens, place) for place in places):
        token = tokens[number]
        words = token.words or [text[token.start : token.end]]
        tokens[number] = token._replace(spellings=tuple(map(plain, words)))
    return tokens


def _places_inside_clusters(text: str) -> set[int]:
    if text.isascii() or not _FORMS_CLUSTERS.search("".join(set(text))):
        return set()
    return set(range(1, len(text))).difference(
        itertools.accumulate(map(len, _GRAPHEME.findall(text)))
    )
