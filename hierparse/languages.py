"""The codes and names of languages. A code is of two letters if ISO 639 has one, or else three."""

import functools
import re

from hierparse.errors import HierparseError

AUTO, ENGLISH = "auto", "en"
UNSPECIFIED = "xx"  # as in spaCy

# Where people use another name than the standard does.
_NAMES = {
    "el": "Greek",
    "ky": "Kyrgyz",
    "pa": "Punjabi",
    "pcm": "Naija",
    "ps": "Pashto",
    "sme": "North Sami",
    "ug": "Uyghur",
    UNSPECIFIED: "an unspecified language",
}
_CODES = {
    **{name.lower(): code for code, name in _NAMES.items()},
    "bokmål": "nb",
    "bokmal": "nb",
    "nynorsk": "nn",
    "ancient greek": "grc",
    "farsi": "fa",
    "mandarin": "zh",
    "slovene": "sl",
    "filipino": "tl",
    UNSPECIFIED: UNSPECIFIED,
    ENGLISH: ENGLISH,
}
# UD's codes for these differ, and most Norwegian is Bokmål.
_AS_IN_UD = {"se": "sme", "no": "nb", "cmn": "zh"}


@functools.lru_cache(1024)
def language_code(name: str) -> str | None:
    """Of an ISO 639 code, an English name, a locale such as `pt-BR` or a treebank's `de_gsd`."""
    name = name.strip()
    if not name or name.lower() in _CODES:
        return _CODES.get(name.lower())
    from iso639 import Lang, is_language  # slow to import, so English does without

    for spelling in (re.split("[-_]", name.lower())[0], name, name.title()):
        if is_language(spelling):
            code = (language := Lang(spelling)).pt1 or language.pt3 or language.pt2t
            return str(_AS_IN_UD.get(code, code))
    return None


def require_language(name: str) -> str:
    if (code := language_code(name)) is None:
        raise HierparseError(
            f"{name!r} is neither the ISO 639 code nor the English name of a language; "
            "`hierparse languages` lists some"
        )
    return code


def language_name(code: str) -> str:
    from iso639 import Lang, is_language

    code = code_of_treebank(code)
    if code in _NAMES or not is_language(code):
        return _NAMES.get(code, code)
    return str(Lang(code).name).partition(" (")[0]


def code_of_treebank(treebank: str) -> str:
    """`de` for `de_gsd`."""
    return treebank.partition("_")[0]
