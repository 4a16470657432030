"""Finds the names of files and domains, such as `notes.txt` and `example.org/about`."""

from collections.abc import Iterator

import regex

from hierparse.text.addresses import REST_OF_URL
from hierparse.text.offsets import Span
from hierparse.text.scripts import LETTER
from hierparse.tokenization.known_words import KnownWords

# It looks for the stop first. No capitalised word is an ending, for that starts a sentence.
_ENDING = regex.compile(
    r"\.(?<=\w\.)([a-z][a-z\d]{0,4}|7z|[A-Z][A-Z\d]{2,3})(?![\w@]|\.\w|(?<=\.\w)\.)"
)
_STEM = regex.compile(rf"(?r)(?:{LETTER}+[./\-])*{LETTER}+", regex.V1)
_PATH = regex.compile(rf"/(?:{REST_OF_URL})?")
_LONGEST_STEM = 200


def dotted_names(text: str, known: KnownWords) -> Iterator[Span]:
    for ending in _ENDING.finditer(text):
        stop, end = ending.span()
        stem = _STEM.match(text, max(stop - _LONGEST_STEM, 0), stop)
        if stem and _is_name(stem[0].lower(), ending[1].lower(), known):
            path = _PATH.match(text, end)
            yield stem.start(), path.end() if path else end


def _is_name(stem: str, ending: str, known: KnownWords) -> bool:
    """False for `e.g`, `1.a`, and two words with a stop that lacks its space."""
    last = stem.rpartition(".")[2]
    if len(ending) <= 2 and (len(last) == 1 or last.isdigit()):
        return False
    if ending in known.function_words:
        return len(ending) <= 2 and stem not in known.common_words
    return len(ending) <= 4 or ending not in known.common_words
