"""Where the words of UD's English treebanks differ from spaCy's tokens."""

import re

from hierparse.treebank.sentence import BLANK, FORM, ID, MISC, Row

# Stretches of text that are one word: runs of punctuation, prefixed words and phone numbers.
UNBROKEN = re.compile(
    r"[.!?]*[!?][.!?]*|([<>*=_])\1+"
    r"|\b(?:e|anti|co|ex|mid|non|pre|pro|re|semi)-[^\W\d_]+|\b(?:\d+-){2,}\d+\b|\b\d{3}-\d{4}\b",
    re.IGNORECASE,
)

_CLITIC = re.compile(r"n['’]?t|['’]?(?:s|m|d|ll|re|ve)|not|na|ta", re.IGNORECASE)


def with_contractions(words: list[Row]) -> list[Row]:
    """Puts a multiword token, such as `don't`, over each word and the clitics written onto it."""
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
