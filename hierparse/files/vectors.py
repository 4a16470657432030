"""Word vectors as they are published: word2vec, GloVe and fastText files, as text or binary."""

import codecs
import logging
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hierparse import files
from hierparse.errors import InputError, needing_extra
from hierparse.files import PathLike
from hierparse.files.packed import DAMAGE

# A word, its vector, and its line if the file has lines. Bad bytes in the word are surrogates.
Entry = tuple[str, np.ndarray, int | None]

# fastText's magic number, or in its oldest files two small 32-bit numbers.
_FASTTEXT_START = re.compile(re.escape(struct.pack("<i", 793712314)) + rb"|..\0\0..\0\0", re.DOTALL)
_HEADER = re.compile(rb"\d+ \d+ *\r?\n")
_WORD_OF_A_LINE = re.compile(rb"^[^ \t\n]*", re.MULTILINE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SAMPLE_BYTES = 1024

# A number too many would pass for the end of a word with spaces. The first word of a file, its most
# frequent, ends in no number at all. A later one may, as `Web 2.0` does, but not in such as these.
_ENDS_IN_A_NUMBER = re.compile(r" -?\d+(\.\d*)?(e[-+]?\d+)?$")
_ENDS_IN_A_COORDINATE = re.compile(r" (0\.\d*|-\d+\.\d+|\d+\.\d{4,}|-?[\d.]+e-\d+)$")


class Vectors(NamedTuple):
    words: list[str]
    table: np.ndarray  # (words, dim)


def look_up(word: str, rows: Mapping[str, int]) -> int | None:
    """The row of a word as written, or else in lower case."""
    return rows.get(word, rows.get(word.lower()))


def collect(entries: Iterable[Entry], path: PathLike, max_words: int | None) -> Vectors:
    """If a word is listed twice, its first vector counts."""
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


def read_vectors(path: PathLike, max_words: int | None = None) -> Vectors:
    """Reads a file or a URL, compressed or not. Its first bytes tell the format."""
    start = _start(path)
    if _FASTTEXT_START.match(start):
        model = load_fasttext(path)
    elif _is_binary_word2vec(start):
        model = load_word2vec(path, max_words)
    else:
        return collect(read_text(path), path, max_words)
    entries = ((word, model.vectors[row], None) for word, row in model.key_to_index.items())
    return collect(entries, path, max_words)


def is_fasttext_model(path: PathLike) -> bool:
    """Whether this is the binary format, which alone has vectors for character n-grams."""
    return _FASTTEXT_START.match(_start(path)) is not None


def _is_binary_word2vec(start: bytes) -> bool:
    """That format has the header of the text format, but no text after each word."""
    header = _HEADER.match(start)
    if header is None:
        return False
    values = _WORD_OF_A_LINE.sub(b"", start[header.end() :])
    # The sample may end within a character, which is one bad spot.
    bad_spots = values.decode(errors="replace").count("\ufffd")
    return bad_spots > 1 or _CONTROL_BYTE.search(values) is not None


def _start(path: PathLike) -> bytes:
    """Nothing for a pipe, which can be read only once, or for a fault that reading will name."""
    if files.local_path(path).is_file():
        with suppress(OSError, *DAMAGE), files.open_bytes(path) as stream:
            return stream.read(_SAMPLE_BYTES)
    return b""


def read_text(path: PathLike) -> Iterator[Entry]:
    """The header, a count of words and of dimensions, is optional.

    A word may hold spaces, on which gensim's reader fails.
    """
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


def gensim_models() -> Any:
    with needing_extra("fasttext", "a fastText or binary word2vec file"):
        from gensim import models
    return models


def load_word2vec(path: PathLike, max_words: int | None) -> Any:
    load = gensim_models().KeyedVectors.load_word2vec_format
    options = {"binary": True, "limit": max_words, "unicode_errors": "surrogateescape"}
    return _load(partial(load, **options), path, "binary word2vec")


def load_fasttext(path: PathLike) -> Any:
    return _load(gensim_models().fasttext.load_facebook_vectors, path, "fastText")


def _load(load: Callable[[str], Any], path: PathLike, kind: str) -> Any:
    # gensim tells compression by a file's suffix, and reads a gzipped matrix number by number.
    with files.unpacked_file(path) as plain:
        try:
            model = load(str(plain))
        except MemoryError:
            raise
        except Exception as error:  # gensim asserts, and lets through what struct and numpy raise
            cause = f"this {kind} file is cut off, damaged or of a kind that gensim cannot read"
            raise InputError(path, None, f"{cause} ({error})") from error
    if not np.isfinite(model.vectors).all():
        raise InputError(path, None, "it holds numbers that are not finite")
    return model
