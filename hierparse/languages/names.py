"""The codes and names of languages. A code is of two letters if ISO 639 has one, or else three."""

import functools
import re

from hierparse.errors import UnknownLanguage

AUTO, ENGLISH = "auto", "en"
UNSPECIFIED = "xx"  # a language that is not known, as in spaCy

# Where people use another name than the standard does.
_NAMES = {
    "el": "Greek",
    "ky": "Kyrgyz",
    "lzh": "Classical Chinese",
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
    "ancient greek": "grc",
    "farsi": "fa",
    "mandarin": "zh",
    "slovene": "sl",
    "odia": "or",
    UNSPECIFIED: UNSPECIFIED,
    ENGLISH: ENGLISH,
}
# Codes that mean the same to us. Most are of the standard variety of a macrolanguage, and most
# Norwegian is Bokmål. Others have been withdrawn, or differ from UD's.
_SAME_AS = dict(
    pair.split(":")
    for pair in """als:sq arb:ar azj:az cmn:zh ekk:et fil:tl gaz:om in:id iw:he ji:yi jw:jv khk:mn
    kmr:ku lvs:lv mo:ro no:nb npi:ne ory:or pbu:ps pes:fa plt:mg se:sme swh:sw uzn:uz ydd:yi
    zsm:ms""".split()
)


@functools.lru_cache(1024)
def language_code(name: str) -> str | None:
    """Takes an ISO 639 code, an English name, a locale (`pt-BR`) or a treebank (`de_gsd`)."""
    name = name.strip()
    if not name or name.lower() in _CODES:
        return _CODES.get(name.lower())
    if "nynorsk" in name.lower():  # its treebanks go by the code of all Norwegian
        return "nn"
    if (first := re.split("[-_]", name.lower())[0]) in _SAME_AS:
        return _SAME_AS[first]
    from iso639 import Lang, is_language  # slow to import, so English does without

    for spelling in (first, name, name.title()):
        if is_language(spelling):
            code = (language := Lang(spelling)).pt1 or language.pt3 or language.pt2t
            return str(_SAME_AS.get(code, code))
    return None


def require_language(name: str) -> str:
    if (code := language_code(name)) is None:
        raise UnknownLanguage(
            f"{name!r} is neither the ISO 639 code nor the English name of a language; "
            "`hierparse languages` lists some",
            name,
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
    return language_code(treebank) or treebank.partition("_")[0]
