"""Finds URLs, e-mail addresses, hashtags, handles and dotted names in plain text."""

from collections.abc import Iterator

import regex

from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.scripts import LETTER, UNSPACED
from hierparse.tokenization.spans import Span

# Two hyphens before a last word are a dash, unless they stand among other hyphens.
_DASH = r"(?<!-\w*)--(?:\p{L}*\p{P}*(?: |$))"
_IN_URL = rf'(?:(?!{_DASH}|\.\.\.\p{{L}}*(?: |$))[^ <>()\[\]"{UNSPACED}])'
_BRACKETED = rf"\({_IN_URL}*\)|\[[a-zA-Z]*\](?==)"
_REST_OF_URL = rf"(?:{_IN_URL}|{_BRACKETED})+(?<![\p{{Terminal_Punctuation}}'*}}])"
_URL = regex.compile(
    rf"(?:(?:https?|ftps?|file)://|mailto:|(?<![a-z])www\.){_REST_OF_URL}", regex.IGNORECASE
)
_EMAIL = regex.compile(
    rf"{LETTER}[{LETTER}.+%'\-]{{0,63}}@[{LETTER}\-]+(?:\.{LETTER}[{LETTER}\-]*)+", regex.V1
)
_TAG = regex.compile(
    rf"[#@](?<![{LETTER}#@&].)[\d_]*(?=\p{{L}}){LETTER}+(?:\.[a-z]{{2,}}\b)*", regex.V1
)
# Also what is only like an address, such as `Smith@Sales`.
_PERSONAL = regex.compile(rf"[{LETTER}.+%'\-]{{0,64}}@{LETTER}[{LETTER}.\-]*", regex.V1)

# It looks for the stop first. No capitalised word is an ending, for that starts a sentence.
_ENDING = regex.compile(
    r"\.(?<=\w\.)([a-z][a-z\d]{0,4}|7z|[A-Z][A-Z\d]{2,3})(?![\w@]|\.\w|(?<=\.\w)\.)"
)
_STEM = regex.compile(rf"(?r)(?:{LETTER}+[./\-])*{LETTER}+", regex.V1)
_PATH = regex.compile(rf"/(?:{_REST_OF_URL})?")
_LONGEST_STEM = 200


def address_spans(text: str) -> Iterator[Span]:
    """Of URLs, e-mail addresses, hashtags and handles. They may overlap."""
    has_at = "@" in text
    patterns = (_URL, _may_have_url(text)), (_EMAIL, has_at), (_TAG, has_at or "#" in text)
    for pattern, may_match in patterns:
        yield from (match.span() for match in pattern.finditer(text)) if may_match else ()


def dotted_names(text: str, known: KnownWords) -> Iterator[Span]:
    """Of names of files and domains, with any path."""
    for ending in _ENDING.finditer(text):
        stop, end = ending.span()
        stem = _STEM.match(text, max(stop - _LONGEST_STEM, 0), stop)
        if stem and _is_name(stem[0].lower(), ending[1].lower(), known):
            path = _PATH.match(text, end)
            yield stem.start(), path.end() if path else end


def _is_name(stem: str, ending: str, known: KnownWords) -> bool:
    """Unlike `e.g`, `1.a`, or two words with a stop that lacks its space."""
    last = stem.rpartition(".")[2]
    if len(ending) <= 2 and (len(last) == 1 or last.isdigit()):
        return False
    if ending in known.function_words:
        return len(ending) <= 2 and stem not in known.common_words
    return len(ending) <= 4 or ending not in known.common_words


def personal_spans(text: str) -> Iterator[Span]:
    """Of what a model must not store: e-mail addresses, handles, and URLs, which may hold them."""
    for pattern, may_match in (_URL, _may_have_url(text)), (_PERSONAL, "@" in text):
        yield from (match.span() for match in pattern.finditer(text)) if may_match else ()


def _may_have_url(text: str) -> bool:
    lower = text.lower()
    return "://" in text or "www." in lower or "mailto:" in lower
