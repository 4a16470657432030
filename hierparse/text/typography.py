"""The plain view of text, which tokenizers, networks and codecs all work on."""

import unicodedata
from collections.abc import Iterable

import regex

_VARIANTS = {
    "'": "‘’‚‛‹›ʼ´`′＇｀",
    '"': "“”„‟«»″＂",
    "-": "‐‑‒–−﹣",
    "--": "—―⸺⸻",
    "...": "…",
    " ": "\u00a0\u2007\u2009\u202f",
}
# Ligatures, presentation forms and full-width ASCII. NFKC as a whole would also turn m² into m2.
_COMPATIBILITY_BLOCKS = (range(0xFB00, 0xFDF0), range(0xFE70, 0xFEFD), range(0xFF01, 0xFF5F))

# What each character looks like in the plain view, where that differs. None becomes empty.
PLAIN_CHARACTERS: dict[int, str] = {
    code: folded
    for block in _COMPATIBILITY_BLOCKS
    for code in block
    if (folded := unicodedata.normalize("NFKC", chr(code)).strip()) != chr(code)
} | {ord(variant): usual for usual, variants in _VARIANTS.items() for variant in variants}

# Joiners are part of the spelling inside a Persian or Indic word, and inside an emoji.
_JOINED = r"[^\p{ASCII}\p{Latin}\p{Greek}\p{Cyrillic}\p{P}\p{Z}\p{Cf}]"
INVISIBLE = regex.compile(
    rf"(?<={_JOINED})[\u200c\u200d]+(?={_JOINED})(*SKIP)(*FAIL)|[\p{{Cf}}\p{{Variation_Selector}}]+"
)


def plain(word: str) -> str:
    """The word as a typewriter would have it, in NFC. It is never empty unless the word is."""
    if word.isascii():
        return word.replace("`", "'")
    visible = INVISIBLE.sub("", word) or word
    return unicodedata.normalize("NFC", visible.translate(PLAIN_CHARACTERS))


def plain_entries(entries: Iterable[str]) -> list[str]:
    """A vocabulary, the most frequent first, as the plain view finds things in it.

    Of the entries that look alike there, the first takes the plain spelling. The others keep
    their places under spellings that are never looked up.
    """
    renamed = list(entries)
    first: dict[str, int] = {}
    for place, entry in enumerate(renamed):
        earlier = first.setdefault(spelling := plain(entry), place)
        if entry == spelling:
            renamed[place] = renamed[earlier]
    for spelling, place in first.items():
        renamed[place] = spelling
    return renamed
