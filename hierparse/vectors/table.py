import codecs
import logging
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike

# A word, its vector, and its line if the file has lines. Bad bytes in the word are surrogates.
Entry = tuple[str, np.ndarray, int | None]


class Vectors(NamedTuple):
    words: list[str]
    table: np.ndarray  # (words, dim)


def look_up(word: str, rows: Mapping[str, int]) -> int | None:
    """The row of a word as written, or else in lower case."""
    return rows.get(word, rows.get(word.lower()))


def collect(entries: Iterable[Entry], path: PathLike, max_words: int | None) -> Vectors:
    """Of a word listed twice, the first vector counts."""
    rows: dict[str, np.ndarray] = {}
    skipped = 0
    for word, vector, line in entries:
        if files.is_utf8(word):
            rows.setdefault(word, vector)
        elif _ends_within_a_character(word):
            skipped += 1
        else:
            raise InputError(path, line, "this is not UTF-8 text; save it as UTF-8")
        if max_words is not None and len(rows) >= max_words:
            break
    if skipped:
        note = "%s: skipped %d words that were cut off in the middle of a character"
        logging.getLogger("hierparse").warning(note, path, skipped)
    if not rows:
        raise InputError(path, None, "it holds no vectors")
    return Vectors(list(rows), np.stack(list(rows.values())))


def _ends_within_a_character(word: str) -> bool:
    """word2vec shortens long words by bytes. A bad byte elsewhere means another encoding."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(word.encode(errors="surrogateescape"))
    except UnicodeDecodeError:
        return False
    return True
