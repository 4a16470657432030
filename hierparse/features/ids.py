"""The ways in which words become ids. Rows of characters are padded with 0."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hierparse.vectors import look_up

# Embedders that bring their own dictionary see this many characters of a word.
MAX_SPELLING = 64


def word_ids(
    words: Iterable[str], ids: Mapping[str, int], unknown: int, lowercase: bool = False
) -> np.ndarray:
    """(words,)"""
    keys = map(str.lower, words) if lowercase else words
    return np.fromiter(map(ids.get, keys, itertools.repeat(unknown)), np.int64)


def vector_ids(words: Iterable[str], rows: Mapping[str, int]) -> np.ndarray:
    """(words,): each word's row in a table of pretrained vectors, or 0 if it has none."""
    return np.array([look_up(word[:MAX_SPELLING], rows) or 0 for word in words], dtype=np.int64)


def character_ids(
    words: Sequence[str], ids: Mapping[str, int], unknown: int, max_characters: int
) -> np.ndarray:
    """(words, characters)"""
    spellings = [shorten(word, max_characters) for word in words]
    return _as_rows(word_ids("".join(spellings), ids, unknown), spellings)


def code_points(words: Sequence[str]) -> np.ndarray:
    """(words, characters)"""
    spellings = [word[:MAX_SPELLING] for word in words]
    return _as_rows(np.fromiter(map(ord, "".join(spellings)), np.int64), spellings)


def shorten(word: str, max_characters: int) -> str:
    """A longer word loses its middle, which keeps its prefix and its suffix."""
    half = max_characters // 2
    return word if len(word) <= max_characters else word[:half] + word[-half:]


def _as_rows(joined: np.ndarray, spellings: Sequence[str]) -> np.ndarray:
    lengths = np.fromiter(map(len, spellings), np.int64)
    rows = np.zeros((len(lengths), lengths.max(initial=1)), dtype=np.int64)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = joined
    return rows
