"""A tokenizer as users get it: it reads the plain view, and its boundaries are corrected."""

import itertools
from collections.abc import Collection, Iterator, Sequence

import regex

from hierparse.text.addresses import address_spans
from hierparse.text.asides import Asides
from hierparse.text.offsets import Span
from hierparse.text.plain_view import PlainView, View
from hierparse.text.spans import join_at, number_at
from hierparse.text.tokens import Token, Tokenizer
from hierparse.text.typography import plain
from hierparse.tokenization.corrections.broken_words import breaking_hyphens
from hierparse.tokenization.corrections.emoticons import emoticons
from hierparse.tokenization.corrections.steps import GUARANTEED, STEPS, Draft
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.usual_spelling import UsualSpelling

_FORMS_CLUSTERS = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}\x00]")
_GRAPHEME = regex.compile(r"\X")


class CorrectedTokenizer:
    """Shows a tokenizer plain text in the usual spelling and without asides, and corrects it.

    All `STEPS` run but those `left_out`. They see the user's own letter case.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        known: KnownWords | None = None,
        lexicon: Lexicon | None = None,
        left_out: Collection[str] = (),
    ) -> None:
        self._tokenizer, self._known, self._lexicon = tokenizer, known or KnownWords(), lexicon
        self._spelling = UsualSpelling(self._known)
        self._steps = [s for name, s in STEPS.items() if name in GUARANTEED or name not in left_out]

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        hyphens = [breaking_hyphens(text, self._known) for text in texts]
        views = list(map(PlainView, texts, hyphens))
        shown = [Asides(view.text, self._spans_without_asides) for view in views]
        found = self._corrected([asides.text for asides in shown if asides.text])
        results = []
        for text, hidden, view, asides in zip(texts, hyphens, views, shown, strict=True):
            tokens = asides.restore(next(found)) if view.text else []
            tokens = _rejoined(view.text, tokens, set(map(view.place_of, hidden)))
            results.append(join_at(view.restore(tokens), _places_inside_clusters(text)))
        return results

    def _corrected(self, texts: list[str]) -> Iterator[list[Token]]:
        lettered = list(map(self._spelling.in_usual_letters, texts))
        cased = [self._spelling.in_usual_case(view.text) for view in lettered]
        found = map(View.restore, cased, self._tokenizer.tokenize([view.text for view in cased]))
        for text, view, tokens in zip(texts, lettered, found, strict=True):
            listed = [(view.place_of(a), view.place_of(b)) for a, b in self._listed(text)]
            draft = Draft(view.text, tokens, self._known, listed)
            for step in self._steps:
                step(draft)
            yield view.restore(draft.tokens)

    def _spans_without_asides(self, text: str) -> Iterator[Span]:
        return itertools.chain(address_spans(text), emoticons(text), self._listed(text))

    def _listed(self, text: str) -> list[Span]:
        return list(self._lexicon.spans(text)) if self._lexicon else []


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
