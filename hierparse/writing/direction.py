"""Which way a sentence runs."""

import unicodedata
from collections.abc import Iterable

_FROM_THE_RIGHT = set("aii ajp apc ar arc ary arz ckb dv fa hbo he ks ps sd syr ug ur yi".split())
_OF_LETTER = {"L": "ltr", "R": "rtl", "AL": "rtl"}


def direction_of(words: Iterable[str], language: str = "") -> str:
    """`ltr` or `rtl`. The language's code decides, unless all words are written the other way."""
    directions = list(filter(None, map(_of_word, words)))
    if len(set(directions)) == 1:
        return directions[0]
    if language or not directions:
        return "rtl" if language in _FROM_THE_RIGHT else "ltr"
    # Arabic quotes names in Latin letters far more often than English quotes Arabic.
    return "rtl" if 2 * directions.count("rtl") > len(directions) else directions[0]


def _of_word(word: str) -> str | None:
    return next(filter(None, map(_OF_LETTER.get, map(unicodedata.bidirectional, word))), None)
