"""Tells a hyphen that only breaks a word across a line from one that the word has anyway."""

import regex

from hierparse.text.normalization import JOINED_LINES
from hierparse.text.typography import plain
from hierparse.tokenization.known_words import KnownWords

_PART = r"[\p{L}\p{M}\p{Cf}]{1,60}"
_BREAK = regex.compile(rf"(?<=({_PART})[^\p{{Cf}}]){JOINED_LINES}(?=({_PART}))")


def breaking_hyphens(text: str, known: KnownWords) -> list[int]:
    """The places of the hyphens in `com-mittee`, but not in `well-known`, at the ends of lines."""
    if JOINED_LINES not in text:
        return []
    breaks = _BREAK.finditer(text)
    return [m.start() - 1 for m in breaks if _is_one_word(plain(m[1]), plain(m[2]), known)]


def _is_one_word(first: str, second: str, known: KnownWords) -> bool:
    # No typesetter leaves one letter behind, or breaks before a capital.
    if len(first) == 1 or (second[0].isupper() and not (first + second).isupper()):
        return False
    if (first + second).lower() in known.words:
        return True
    if known.is_word(f"{first}-{second}"):
        return False
    return known.is_word(first + second) or not (known.is_word(first) and known.is_word(second))
