"""Word vectors in the word2vec and GloVe text formats."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike


class Vectors(NamedTuple):
    words: list[str]
    table: np.ndarray  # (words, dim)


def read_vectors(path: PathLike, max_words: int | None = None) -> Vectors:
    """A word may hold spaces. Of a word listed twice, the first vector counts."""
    rows: dict[str, np.ndarray] = {}
    promised = dim = entries = 0
    for number, line in files.read_lines(path):
        line = line.replace("\t", " ").rstrip(" ")
        if not line:
            continue
        if not dim:
            fields = line.split(" ")
            if len(fields) == 2 and all(field.isdecimal() for field in fields):
                promised, dim = map(int, fields)
                continue
            dim = len(fields) - 1
        if len(rows) == max_words:
            break
        word, vector = _parse_entry(line, dim, path, number)
        rows.setdefault(word, vector)
        entries += 1
    else:
        if entries < promised:
            raise InputError(path, None, f"it is cut off after {entries} of {promised} vectors")
    if not rows:
        raise InputError(path, None, "it holds no vectors")
    return Vectors(list(rows), np.stack(list(rows.values())))


def look_up(word: str, rows: Mapping[str, int]) -> int | None:
    """The row of a word as written, or else in lower case."""
    return rows.get(word, rows.get(word.lower()))


def _parse_entry(line: str, dim: int, path: PathLike, number: int) -> tuple[str, np.ndarray]:
    word, *values = line.rsplit(" ", dim)
    try:
        vector = np.array(values, dtype=np.float32)
    except ValueError:
        vector = np.empty(0, dtype=np.float32)
    # More numbers than `dim` would pass for part of the word, but a word has no decimals in it.
    overflows = " " in word and word.rpartition(" ")[2].lstrip("-").startswith("0.")
    if not dim or len(vector) != dim or overflows or not np.isfinite(vector).all():
        raise InputError(path, number, f"expected a word and {dim or 'some'} finite numbers")
    return word, vector
