"""Other ways to spell a language, and how each becomes the spelling of most of its treebanks."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import regex

from hierparse.text.offsets import Replacement


class Variant(NamedTuple):
    """`replacements` finds each character of a text that the usual spelling writes otherwise.

    back: if the variant is a script of its own, it writes text of the usual spelling in that.
    """

    replacements: Callable[[str], Iterator[Replacement]]
    back: Callable[[str], str] | None = None


def _replacing(pattern: str, usual: Mapping[str, str]) -> Callable[[str], Iterator[Replacement]]:
    """A character that the pattern finds is dropped, unless `usual` has it."""
    compiled = regex.compile(pattern, regex.V1)
    return lambda text: ((m.start(), m.end(), usual.get(m[0], "")) for m in compiled.finditer(text))


_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split()
_TO_LATIN = dict(
    zip(_CYRILLIC + _CYRILLIC.upper(), [*_LATIN, *map(str.title, _LATIN)], strict=True)
)
_TO_CYRILLIC = {latin: cyrillic for cyrillic, latin in _TO_LATIN.items()}
_TO_CYRILLIC |= {"LJ": "Љ", "NJ": "Њ", "DŽ": "Џ"}
_CYRILLIC_LETTER = regex.compile(f"[{''.join(_TO_LATIN)}]")
_LATIN_LETTER = regex.compile("|".join(sorted(_TO_CYRILLIC, key=len, reverse=True)))


def _serbian_in_latin(text: str) -> Iterator[Replacement]:
    for match in _CYRILLIC_LETTER.finditer(text):
        start, end = match.span()
        is_in_capitals = (text[start - 1 : start] + text[start : end + 1]).isupper()
        latin = _TO_LATIN[match[0]]
        yield start, end, latin.upper() if is_in_capitals else latin


def _serbian_in_cyrillic(text: str) -> str:
    return _LATIN_LETTER.sub(lambda match: _TO_CYRILLIC[match[0]], text)


@functools.cache
def _chinese_converter(name: str) -> Any:
    from opencc import OpenCC

    return OpenCC(name)


def _chinese_simplified(text: str) -> Iterator[Replacement]:
    """Taiwan's table also changes characters of simplified text, so that is told apart first."""
    if _chinese_converter("t2s").convert(text) == text:
        return
    simplified = _chinese_converter("tw2s").convert(text.replace("么", "麼"))
    if len(simplified) == len(text):
        pairs = enumerate(zip(text, simplified, strict=True))
        yield from ((place, place + 1, new) for place, (old, new) in pairs if old != new)


def _chinese_traditional(text: str) -> str:
    return str(_chinese_converter("s2tw").convert(text))


_SHORT_VOWEL = r"[\u064e-\u0652\u0670]"  # or the shadda, or the sukun
_ARABIC_MARK = (
    rf"{_SHORT_VOWEL}(?<=\p{{L}}\p{{M}}{{1,4}})"
    # Ordinary text has some marks of indefiniteness, above all the one beside an alif.
    rf"|(?:[\u064c\u064d]|\u064b(?<!ا.)(?!\p{{M}}?ا))(?:(?<={_SHORT_VOWEL}\w{{1,9}})|(?={_SHORT_VOWEL}))"
    r"(?<=\p{L}\p{M}{1,4})"
    # The tatweel stretches a word.
    r"|ـ(?<=\p{Lo}[\p{M}ـ]{1,20})(?=[\p{M}ـ]{0,20}\p{Lo})"
)
_HEBREW_MARK = r"[\p{Hebrew}&&\p{Mn}](?<=\p{L}\p{M}{1,6})"

VARIANTS = {
    "ar": Variant(_replacing(f"ٱ|{_ARABIC_MARK}", {"ٱ": "ا"})),
    "fa": Variant(_replacing(f"[يىك]|{_ARABIC_MARK}", {"ي": "ی", "ى": "ی", "ك": "ک"})),
    "he": Variant(_replacing(_HEBREW_MARK, {})),
    "ro": Variant(_replacing("[şţŞŢ]", dict(zip("şţŞŢ", "șțȘȚ", strict=True)))),
    "sr": Variant(_serbian_in_latin, _serbian_in_cyrillic),
    "zh": Variant(_chinese_simplified, _chinese_traditional),
}
