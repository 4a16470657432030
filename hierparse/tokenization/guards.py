"""What holds for the tokens of every tokenizer, whatever its rules or its treebank lacked."""

import itertools
from collections.abc import Iterator, Sequence

import regex

from hierparse.tokenization.contract import Token, Tokenizer
from hierparse.tokenization.normalization import UNSPACED
from hierparse.tokenization.sentence_ends import settle_marks

# Joiners inside a word are part of its spelling. No other format character matters to a boundary.
_HIDDEN = regex.compile(r"(?<=[^ \p{Cf}])[\u200c\u200d]+(?=[^ \p{Cf}])(*SKIP)(*FAIL)|\p{Cf}+")
_FORMAT_CHARACTER = regex.compile(r"\p{Cf}")
_FORMS_CLUSTERS = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}]")
_GRAPHEME = regex.compile(r"\X")

_IN_URL = rf'[^ <>()\[\]"“”„«»—…{UNSPACED}]'
_BRACKETED = rf"\({_IN_URL}*\)|\[[a-zA-Z]*\](?==)"
_URL = regex.compile(
    rf"(?:(?:https?|ftps?|file)://|mailto:|(?<![a-z])www\.)(?:{_IN_URL}|{_BRACKETED})+"
    r"(?<![\p{Terminal_Punctuation}\p{Quotation_Mark}*}])",
    regex.IGNORECASE,
)
_LETTER = rf"[\w--[{UNSPACED}]]"
_EMAIL = regex.compile(
    rf"{_LETTER}[{_LETTER}.+%'\-]{{0,63}}@[{_LETTER}\-]+(?:\.{_LETTER}[{_LETTER}\-]*)+", regex.V1
)


class GuardedTokenizer:
    """Puts no boundary inside a grapheme cluster, a URL or an e-mail address, makes no token of
    format characters alone, and keeps quotes and brackets with the sentence that they belong to.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        shown = list(map(_visible, texts))
        found = iter(self._tokenizer.tokenize([visible for visible, _ in shown if visible]))
        results = []
        for text, (visible, places) in zip(texts, shown, strict=True):
            tokens = settle_marks(visible, next(found)) if visible else []
            if places:
                tokens = [_with_hidden(text, places, token) for token in tokens]
            results.append(join_at(tokens, set(_unbroken_places(text))))
        return results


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


def _unbroken_places(text: str) -> Iterator[int]:
    if not text.isascii() and _FORMS_CLUSTERS.search(text):
        boundaries = itertools.accumulate(map(len, _GRAPHEME.findall(text)))
        yield from set(range(1, len(text))).difference(boundaries)
    lower = text.lower()
    has_url = "://" in text or "www." in lower or "mailto:" in lower
    for pattern, may_match in ((_URL, has_url), (_EMAIL, "@" in text)):
        for match in pattern.finditer(text) if may_match else ():
            yield from range(match.start() + 1, match.end())


def _visible(text: str) -> tuple[str, list[int] | None]:
    """The text that the tokenizer sees, and if it differs, the place of each of its characters."""
    if text.isascii() or not _FORMAT_CHARACTER.search(text):
        return text, None
    hidden = {place for match in _HIDDEN.finditer(text) for place in range(*match.span())}
    places = [place for place in range(len(text)) if place not in hidden]
    whole = "".join(text[place] for place in places)
    # The edge of a passage's context may have left a space outside.
    visible = whole.strip(" ")
    return visible, places[whole.index(visible) :][: len(visible)]


def _with_hidden(text: str, places: list[int], token: Token) -> Token:
    """The token in the whole text. Hidden characters go to the token that they follow, if any."""
    after_previous = places[token.start - 1] + 1 if token.start else 0
    follows_space = token.start == 0 or text[after_previous - 1] == " "
    start = after_previous if follows_space else places[token.start]
    end = places[token.end] if token.end < len(places) else len(text)
    words = token.words
    if end - start > token.end - token.start == sum(map(len, words)):
        cuts = list(itertools.accumulate(map(len, words), initial=token.start))
        if "".join(words) == "".join(text[k] for k in places[token.start : token.end]):
            edges = [start, *(places[cut] for cut in cuts[1:-1]), end]
            words = tuple(text[left:right] for left, right in itertools.pairwise(edges))
    return Token(start, end, token.sentence_end, words)
