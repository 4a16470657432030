"""Runs an encoder's graph, and gives each word the mean of its pieces."""

import hashlib
import itertools
import json
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from hierparse.encoder.download import TOKENIZER
from hierparse.encoder.pieces import Framing, Pieces
from hierparse.encoder.weights import (
    OTHER_WEIGHTS,
    PIECE_TABLE,
    TABLE,
    Borrowed,
)
from hierparse.errors import Unavailable
from hierparse.files.onnx_sessions import open_session

# The values of a larger batch would not stay in the processor's cache.
_BATCH_PIECES = 144


class Encoder:
    """`settings` and `graph` are those of `export.transformer_graph`."""

    def __init__(self, settings: Mapping[str, Any], graph: bytes) -> None:
        self._folder = Borrowed(**settings["borrowed"]).cached()
        self._framing = Framing(*settings["framing"])
        self._prefix, self.dim = settings["prefix"], settings["dim"]
        with self._removing_if_damaged():
            weights = safetensors.numpy.load_file(self._folder / OTHER_WEIGHTS)
            # Only the rows that a text needs are ever read.
            self._table = np.load(self._folder / PIECE_TABLE, mmap_mode="r")
        self._scales = weights.pop(TABLE)
        self._session = open_session(graph, weights=weights)

    def split(self, sentences: Sequence[Sequence[str]]) -> list[Pieces]:
        """Each word is split alone, as in training."""
        encode = self._tokenizer.encode
        words = set(itertools.chain.from_iterable(sentences))
        ids = {word: encode(self._prefix + word, add_special_tokens=False).ids for word in words}
        return [Pieces.of_words([ids[word] for word in sentence]) for sentence in sentences]

    def encode(self, sentences: Sequence[Pieces]) -> Iterator[tuple[int, np.ndarray]]:
        """Each sentence's position and its (words, dim), in any order.

        A batch has sentences of one length. Padding would change the last bits of a sum, and
        rounding to 8 bits would blow that up into another parse.
        """
        by_length = defaultdict(list)
        for position, sentence in enumerate(sentences):
            by_length[len(sentence.ids)].append(position)
        for length, positions in by_length.items():
            size = max(_BATCH_PIECES // max(length, 1), 1)
            for first in range(0, len(positions), size):
                batch = positions[first : first + size]
                pieces = self._encode_pieces([sentences[position].ids for position in batch])
                for position, vectors in zip(batch, pieces, strict=True):
                    yield position, _span_means(vectors, sentences[position].spans)

    def _encode_pieces(self, sentences: Sequence[Sequence[int]]) -> np.ndarray:
        parts = [np.zeros((len(sentences), 0, self.dim), np.float32)]
        for segments in zip(*map(self._framing.segments, sentences), strict=True):
            ids = np.array(segments)
            pieces = self._table[ids] * self._scales[ids][..., None]
            (vectors,) = self._session.run(None, {"pieces": np.asarray(pieces)})
            parts.append(vectors[:, self._framing.inside(ids.shape[1])])
        return np.concatenate(parts, axis=1)

    @cached_property
    def _tokenizer(self) -> Any:
        with self._removing_if_damaged():
            tokenizer = Tokenizer.from_file(str(self._folder / TOKENIZER))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @contextmanager
    def _removing_if_damaged(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # `tokenizers` raises no narrower kind
            if isinstance(error, MemoryError | OSError) and not isinstance(
                error, FileNotFoundError
            ):
                raise  # the machine is at fault, and not the copy
            shutil.rmtree(self._folder, ignore_errors=True)
            cause = "this copy of the encoder was damaged and is removed; run again to make it anew"
            raise Unavailable(f"{self._folder}: {cause}") from error


_open_encoders: MutableMapping[bytes, Encoder] = WeakValueDictionary()
_opening = threading.Lock()


def shared_encoder(settings: Mapping[str, Any], graph: bytes) -> Encoder:
    """All models of a process that have the same encoder use one session and one tokenizer."""
    key = hashlib.sha256(json.dumps(settings, sort_keys=True).encode() + graph).digest()
    with _opening:
        if (encoder := _open_encoders.get(key)) is None:
            encoder = _open_encoders[key] = Encoder(settings, graph)
    return encoder


def _span_means(pieces: np.ndarray, spans: Sequence[tuple[int, int]]) -> np.ndarray:
    words = np.zeros((len(spans), pieces.shape[1]), np.float32)
    for word, (first, last) in zip(words, spans, strict=True):
        if first >= 0:
            word[:] = pieces[first] if first == last else pieces[first : last + 1].mean(0)
    return words
