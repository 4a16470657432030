"""Tells the formats apart by their first bytes: both binary ones are called `.bin`."""

import re
import struct
from contextlib import suppress

from hierparse import files
from hierparse.files import PathLike
from hierparse.files.packed import DAMAGE
from hierparse.vectors.binary_formats import entries_of, load_fasttext, load_word2vec
from hierparse.vectors.table import Vectors, collect
from hierparse.vectors.text_format import read_text

# fastText's magic number, or in its oldest files two small 32-bit numbers.
_FASTTEXT_START = re.compile(re.escape(struct.pack("<i", 793712314)) + rb"|..\0\0..\0\0", re.DOTALL)
_HEADER = re.compile(rb"\d+ \d+ *\r?\n")
_WORD_OF_A_LINE = re.compile(rb"^[^ \t\n]*", re.MULTILINE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SAMPLE_BYTES = 1024


def read_vectors(path: PathLike, max_words: int | None = None) -> Vectors:
    """From a file or a URL, compressed or not. A word may hold spaces."""
    start = _start(path)
    if _FASTTEXT_START.match(start):
        entries = entries_of(load_fasttext(path))
    elif _is_binary_word2vec(start):
        entries = entries_of(load_word2vec(path, max_words))
    else:
        entries = read_text(path)
    return collect(entries, path, max_words)


def is_fasttext_model(path: PathLike) -> bool:
    """Whether this is the binary format, which alone has vectors for character n-grams."""
    return _FASTTEXT_START.match(_start(path)) is not None


def _is_binary_word2vec(start: bytes) -> bool:
    """It has the header of the text format, but what follows each word is no text."""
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
