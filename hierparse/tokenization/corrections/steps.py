"""The table of corrections. They run in its order, so a later one overrules an earlier one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from hierparse.text.addresses import address_spans
from hierparse.text.offsets import Span
from hierparse.text.scripts import UNSPACED
from hierparse.text.spans import join_at, keep_whole, number_at, set_apart
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections import sentence_ends
from hierparse.tokenization.corrections.abbreviations import abbreviations, unlisted_abbreviations
from hierparse.tokenization.corrections.clitics import settle_clitics
from hierparse.tokenization.corrections.dotted_names import dotted_names
from hierparse.tokenization.corrections.emoticons import emoticons
from hierparse.tokenization.corrections.sentence_ends import end_no_sentence
from hierparse.tokenization.corrections.speech_tags import introducing_colons, tagged_speech_ends
from hierparse.tokenization.known_words import KnownWords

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
_ORDINAL = regex.compile(r"\.(?<=(?<![^ (])(?P<number>\d{1,3})\.)(?= \p{Ll})")
# As Finnish writes `EU:ssa` and Swedish `3:e`.
_ENDING_AFTER_COLON = regex.compile(r"(?<![\w:])(?:\p{Lu}{1,9}|\d{1,9}):\p{Ll}{1,9}\b")
_WITH_ENDINGS_AFTER_COLONS = ("fi", "sme", "sv")


@dataclass
class Draft:
    """A plain text and its tokens, which steps change in place. `listed` are a lexicon's spans."""

    text: str
    tokens: list[Token]
    known: KnownWords
    listed: list[Span]

    @cached_property
    def abbreviated(self) -> list[Span]:
        return list(abbreviations(self.text, self.known))

    def set_apart(self, spans: Iterable[Span]) -> None:
        set_apart(self.text, self.tokens, spans)

    def keep_whole(self, spans: Iterable[Span]) -> None:
        keep_whole(self.text, self.tokens, spans)


def _join_numbers(draft: Draft) -> None:
    separators = _IN_NUMBER.finditer(draft.text) if draft.known.keeps_numbers else ()
    draft.tokens = join_at(draft.tokens, {place for match in separators for place in match.span()})


def _split_dashes(draft: Draft) -> None:
    """A dash or an ellipsis has no boundary inside it, and shares no token with a word."""
    text, tokens = draft.text, draft.tokens
    for match in _DASH_OR_ELLIPSIS.finditer(text) if "--" in text or "..." in text else ():
        start, end = tokens[number_at(tokens, match.start())][:2]
        if end < match.end() or any(map(str.isalpha, text[start:end])):
            draft.set_apart([match.span()])


def _split_commas(draft: Draft) -> None:
    """A treebank that has a space before each comma never shows how to split one off."""
    for match in _COMMA_AFTER_WORD.finditer(draft.text):
        if draft.tokens[number_at(draft.tokens, match.start())].start < match.start():
            draft.set_apart([match.span()])


def _go_on_after_abbreviations(draft: Draft) -> None:
    unlisted = unlisted_abbreviations(draft.text, draft.tokens, draft.known)
    end_no_sentence(draft.tokens, [*draft.abbreviated, *unlisted])


def _go_on_after_item_number(draft: Draft) -> None:
    if match := _ITEM_NUMBER.match(draft.text):
        end_no_sentence(draft.tokens, [match.span()])


def _keep_ordinals(draft: Draft) -> None:
    """A number keeps its stop before a word in lower case, if the treebank has such numbers."""
    if not draft.known.words.keys().isdisjoint(["0.", "00."]) and not draft.text.islower():
        spans = [(match.start("number"), match.end()) for match in _ORDINAL.finditer(draft.text)]
        draft.keep_whole(spans)
        end_no_sentence(draft.tokens, spans)


def _keep_endings(draft: Draft) -> None:
    if draft.known.language in _WITH_ENDINGS_AFTER_COLONS and ":" in draft.text:
        draft.keep_whole(match.span() for match in _ENDING_AFTER_COLON.finditer(draft.text))


def _keep_addresses(draft: Draft) -> None:
    addresses = list(address_spans(draft.text))
    draft.set_apart(_brackets_around(draft.text, addresses))
    draft.keep_whole(addresses)


def _brackets_around(text: str, spans: list[Span]) -> Iterator[Span]:
    for start, end in spans:
        while start > 0 and text[start - 1] in _BRACKETS:
            yield start - 1, start
            start -= 1
        while end < len(text) and text[end] in _BRACKETS:
            yield end, end + 1
            end += 1


STEPS: dict[str, Callable[[Draft], None]] = {
    "numbers": _join_numbers,
    "dashes": _split_dashes,
    "commas": _split_commas,
    "caseless stops": lambda d: sentence_ends.end_at_caseless_stops(d.text, d.tokens),
    "dotted names": lambda d: d.keep_whole(dotted_names(d.text, d.known)),
    "stops in abbreviations": lambda d: d.keep_whole(d.abbreviated if d.known.keeps_stops else ()),
    "no end after abbreviations": _go_on_after_abbreviations,
    "item numbers": _go_on_after_item_number,
    "ends after numbers": lambda d: sentence_ends.end_after_numbers(d.text, d.tokens, d.known),
    "ends after initials": lambda d: sentence_ends.end_after_initials(d.text, d.tokens, d.known),
    "ends before function words": lambda d: sentence_ends.end_before_function_words(
        d.text, d.tokens, d.known
    ),
    "no end before names": lambda d: sentence_ends.go_on_before_names(d.text, d.tokens, d.known),
    "ordinals": _keep_ordinals,
    "endings after colons": _keep_endings,
    "clitics": lambda d: settle_clitics(d.text, d.tokens, d.known),
    "emoticons": lambda d: d.set_apart(emoticons(d.text)),
    "addresses": _keep_addresses,
    "lexicon": lambda d: d.keep_whole(d.listed),
    "ends before capitals": lambda d: sentence_ends.end_before_capitals(d.text, d.tokens),
    "no end to move in the lexicon": lambda d: end_no_sentence(d.tokens, d.listed),
    "quotes and brackets": lambda d: sentence_ends.settle_marks(d.text, d.tokens),
    "no end in the lexicon": lambda d: end_no_sentence(d.tokens, d.listed),
    "colons before speech": lambda d: end_no_sentence(d.tokens, introducing_colons(d.text)),
    "speech tags": lambda d: end_no_sentence(d.tokens, tagged_speech_ends(d.text, d.known)),
}
# Under this key, a tokenizer's settings in the record name the steps that it does without.
LEFT_OUT = "left_out"
# What the docs promise of addresses and lexicons holds in every language.
GUARANTEED = frozenset(
    {"dotted names", "emoticons", "addresses", *(name for name in STEPS if "lexicon" in name)}
)
