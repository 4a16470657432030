"""Where the words of UD's English treebanks differ from spaCy's tokens."""

import re

from hierparse.tokenization.contract import Token
from hierparse.treebank.sentence import BLANK, FORM, ID, MISC, Row

# Stretches of text that are one word: runs of punctuation, prefixed words and phone numbers.
UNBROKEN = re.compile(
    r"(?<![.!?])[.!?]*[!?][.!?]*|([<>*=_])\1+"
    r"|\b(?:e|anti|co|ex|mid|non|pre|pro|re|semi)-[^\W\d_]+|\b(?:\d+-){2,}\d+\b|\b\d{3}-\d{4}\b",
    re.IGNORECASE,
)

# Words that spaCy takes for contractions without their apostrophe.
FALSE_CONTRACTIONS = frozenset("id wed whys hows whens".split())

_CLITIC = re.compile(r"n['’]?t|['’]?(?:s|m|d|ll|re|ve)|not|na|ta", re.IGNORECASE)


def join_clitics(text: str, tokens: list[Token]) -> list[Token]:
    """Makes a multiword token, such as `don't`, of each word and the clitics written onto it."""
    joined = tokens[:1]
    for token in tokens[1:]:
        host = joined[-1]
        if host.end == token.start and _is_clitic(
            clitic := text[token.start : token.end], form := text[host.start : host.end]
        ):
            words = (*(host.words or [form]), clitic)
            joined[-1] = Token(host.start, token.end, token.sentence_end, words)
        else:
            joined.append(token)
    return joined


def with_contractions(words: list[Row]) -> list[Row]:
    """Does for the rows of a sentence what `join_clitics` does for tokens."""
    groups: list[list[Row]] = []
    for word in words:
        host = groups[-1][-1] if groups else None
        if host and host[MISC] != BLANK and _is_clitic(word[FORM], host[FORM]):
            groups[-1].append(word)
        else:
            groups.append([word])
    rows = []
    for group in groups:
        if len(group) > 1:
            span, form = f"{group[0][ID]}-{group[-1][ID]}", "".join(word[FORM] for word in group)
            rows.append([span, form, *[BLANK] * 7, group[-1][MISC]])
            group = [[*word[:MISC], BLANK] for word in group]
        rows += group
    return rows


def _is_clitic(form: str, host: str) -> bool:
    return host[-1].isalpha() and _CLITIC.fullmatch(form) is not None
