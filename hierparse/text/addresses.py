"""Finds URLs, e-mail addresses, hashtags and handles in plain text."""

from collections.abc import Iterator

import regex

from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER, UNSPACED

# Two hyphens before a last word are a dash, unless they stand among other hyphens.
_DASH = r"(?<!-\w*)--(?:\p{L}*\p{P}*(?: |$))"
_IN_URL = rf'(?:(?!{_DASH}|\.\.\.\p{{L}}*(?: |$))[^ <>()\[\]"{UNSPACED}])'
_BRACKETED = rf"\({_IN_URL}*\)|\[[a-zA-Z]*\](?==)"
REST_OF_URL = rf"(?:{_IN_URL}|{_BRACKETED})+(?<![\p{{Terminal_Punctuation}}'*}}])"
_URL = regex.compile(
    rf"(?:(?:https?|ftps?|file)://|mailto:|(?<![a-z])www\.){REST_OF_URL}", regex.IGNORECASE
)
_EMAIL = regex.compile(
    rf"{LETTER}[{LETTER}.+%'\-]{{0,63}}@[{LETTER}\-]+(?:\.{LETTER}[{LETTER}\-]*)+", regex.V1
)
_TAG = regex.compile(
    # In a script without spaces, a hashtag runs on to a space, a punctuation mark or a second `#`.
    rf"#(?<![{LETTER}#@&].)(?=[{LETTER}]{{0,30}}[\w&&[{UNSPACED}]])"
    rf"(?:\w{{1,40}}+#(?!\w{{1,40}}+(?: |$))|(?:\d*+[{UNSPACED}]|(?=\w++(?: |$)))\w{{0,40}}+(?!\w))"
    rf"|[#@](?<![{LETTER}#@&].)[\d_]*(?=\p{{L}}){LETTER}+(?:\.[a-z]{{2,}}\b)*",
    regex.V1,
)
# Also what is only like an address, such as `Smith@Sales` or `git://host`.
_PERSONAL = regex.compile(
    rf"[{LETTER}.+%'\-]{{0,64}}(?:@\w[{LETTER}.\-]*|\w@(?!\w)|\w://\S*)", regex.V1
)


def address_spans(text: str) -> Iterator[Span]:
    """The spans of URLs, e-mail addresses, hashtags and handles. They may overlap."""
    has_at = "@" in text
    patterns = (_URL, _may_have_url(text)), (_EMAIL, has_at), (_TAG, has_at or "#" in text)
    for pattern, may_match in patterns:
        yield from (match.span() for match in pattern.finditer(text)) if may_match else ()


def personal_spans(text: str) -> Iterator[Span]:
    """The spans that no model may store: e-mail addresses, handles, and URLs, which hold them."""
    for pattern, may_match in (
        (_URL, _may_have_url(text)),
        (_PERSONAL, "@" in text or "://" in text),
    ):
        yield from (match.span() for match in pattern.finditer(text)) if may_match else ()


def is_address(word: str) -> bool:
    """Whether a word holds a URL, an e-mail address or a handle. Such a word is its own lemma."""
    return not word.isalnum() and any(personal_spans(word))


def _may_have_url(text: str) -> bool:
    lower = text.lower()
    return "://" in text or "www." in lower or "mailto:" in lower
