"""The text format of word2vec, GloVe and fastText. gensim's reader fails on a word with spaces."""

import re
from collections.abc import Iterator

import numpy as np

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.vectors.table import Entry

# A number too many would pass for the end of a word with spaces. The first word of a file, its most
# frequent, ends in no number at all. A later one may, as `Web 2.0` does, but not in such as these.
_ENDS_IN_A_NUMBER = re.compile(r" -?\d+(\.\d*)?(e[-+]?\d+)?$")
_ENDS_IN_A_COORDINATE = re.compile(r" (0\.\d*|-\d+\.\d+|\d+\.\d{4,}|-?[\d.]+e-\d+)$")


def read_text(path: PathLike) -> Iterator[Entry]:
    """The header, a count of words and of dimensions, is optional."""
    promised = dim = entries = 0
    for number, line in files.read_lines(path, keep_bad_bytes=True):
        line = line.replace("\t", " ").rstrip(" ")
        if not line:
            continue
        if not dim:
            fields = line.split(" ")
            if len(fields) == 2 and all(field.isdecimal() for field in fields):
                promised, dim = map(int, fields)
                continue
            dim = len(fields) - 1
        word, vector = _parse_entry(line, dim, path, number)
        if (_ENDS_IN_A_COORDINATE if entries else _ENDS_IN_A_NUMBER).search(word):
            model = "the header says" if promised else "the first"
            cause = f"expected a word and {dim} numbers; this row is wider than {model}"
            raise InputError(path, number, cause)
        yield word, vector, number
        entries += 1
    if entries < promised:
        raise InputError(path, None, f"it is cut off after {entries} of {promised} vectors")


def _parse_entry(line: str, dim: int, path: PathLike, number: int) -> tuple[str, np.ndarray]:
    word, *values = line.rsplit(" ", dim)
    try:
        vector = np.array(values, dtype=np.float32)
    except ValueError:
        vector = np.empty(0, dtype=np.float32)
    if not dim or len(vector) != dim or not np.isfinite(vector).all():
        raise InputError(path, number, f"expected a word and {dim or 'some'} finite numbers")
    return word, vector
