"""The binary formats of word2vec and fastText, which gensim reads."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.vectors.table import Entry


def gensim_models() -> Any:
    try:
        from gensim import models
    except ImportError as error:
        advice = "run `pip install gensim`"
        raise HierparseError(f"fastText and binary word2vec files need gensim: {advice}") from error
    return models


def load_word2vec(path: PathLike, max_words: int | None) -> Any:
    load = gensim_models().KeyedVectors.load_word2vec_format
    options = {"binary": True, "limit": max_words, "unicode_errors": "surrogateescape"}
    return _load(partial(load, **options), path, "binary word2vec")


def load_fasttext(path: PathLike) -> Any:
    return _load(gensim_models().fasttext.load_facebook_vectors, path, "fastText")


def entries_of(model: Any) -> Iterator[Entry]:
    return ((word, model.vectors[row], None) for word, row in model.key_to_index.items())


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
