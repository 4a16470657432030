"""Trains over a frozen encoder as its export will run it, and keeps its output on disk."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional

import lmdb
import numpy as np
import torch
from allennlp.training import TrainerCallback
from torch import Tensor

from hierparse.data.fields import leaves
from hierparse.data.indexers import PieceIndexer
from hierparse.encoder.pieces import NO_SPAN, Framing, Pieces
from hierparse.encoder.runtime import Encoder
from hierparse.errors import HierparseError
from hierparse.export.transformer_graph import transformer_graph
from hierparse.record import Settings
from hierparse.token_embedders.transformer import Key, TransformerEmbedder
from hierparse.training.trainer import Callback, HierparseTrainer

logger = logging.getLogger(__name__)

_FIRST_MAP_BYTES = 2**28


class StoredEncoder:
    """Encodes each sentence once. LMDB loses nothing when a run is killed, or shares the folder."""

    def __init__(
        self, settings: Settings, graph: bytes, layers: list[list[int]], folder: Path
    ) -> None:
        self.encoder, self._framing = Encoder(settings, graph), Framing(*settings["framing"])
        borrowed = settings["borrowed"]
        weights = hashlib.sha256((borrowed["fingerprint"] + borrowed["changes"]).encode())
        self._identity = [weights.hexdigest(), layers, self._framing]
        folder.mkdir(parents=True, exist_ok=True)
        self._store = lmdb.open(str(folder), map_size=_FIRST_MAP_BYTES, metasync=False)

    def __call__(self, keys: list[Key]) -> list[Tensor]:
        found = self.layers(list(map(self._pieces, keys)))
        return [torch.from_numpy(layers.copy()).float() for layers in found]

    def layers(self, sentences: Sequence[Pieces]) -> list[np.ndarray]:
        """Each sentence's layers, in half precision."""
        names = [
            hashlib.sha256(json.dumps([self._identity, s]).encode()).digest() for s in sentences
        ]
        found = dict(self._transact(lambda cursor: cursor.getmulti(names)))
        missing = [k for k, name in enumerate(names) if name not in found]
        fresh = {
            names[missing[k]]: layers.astype(np.float16).tobytes()
            for k, layers in self.encoder.encode([sentences[k] for k in missing])
        }
        if fresh:
            self._transact(lambda cursor: cursor.putmulti(fresh.items()), write=True)
        found |= fresh
        return [np.frombuffer(found[n], np.float16).reshape(-1, self.encoder.dim) for n in names]

    def close(self) -> None:
        self._store.close()

    def _transact(self, work: Any, write: bool = False) -> Any:
        while True:
            try:
                with self._store.begin(write=write) as transaction:
                    return work(transaction.cursor())
            except (lmdb.MapFullError, lmdb.MapResizedError):
                self._store.set_mapsize(2 * self._store.info()["map_size"])

    def _pieces(self, key: Key) -> Pieces:
        (ids, places), shift = key, len(self._framing.start)
        spans = zip(places[::2], places[1::2], strict=True)
        return Pieces(
            tuple(self._framing.unframed(ids)),
            tuple(NO_SPAN if a < 0 else (a - shift, b - shift) for a, b in spans),
        )


@TrainerCallback.register("hierparse_eight_bit_encoder")
class EightBitEncoder(Callback):
    """On a CPU, runs a frozen `hierparse_transformer` with `means` in 8 bits, and keeps its output.

    That is about three times as fast as floats, and the model learns from the vectors that its
    export will see. `--recover` reuses the kept output, which takes two bytes on disk for each
    number in a word's vector.

    folder: where to keep the output for other runs. By default it is deleted when the run ends.
    """

    def __init__(self, serialization_dir: str, folder: Optional[str] = None) -> None:
        super().__init__(serialization_dir)
        self._is_kept = folder is not None
        self._folder = Path(folder or Path(serialization_dir, "encoded"))
        self._encoders: dict[TransformerEmbedder, StoredEncoder] = {}

    def start(self, trainer: HierparseTrainer) -> None:
        given = (indexer for _, indexer in leaves(trainer.data_loader.reader.token_indexers))
        indexers = [indexer for indexer in given if isinstance(indexer, PieceIndexer)]
        embedders = [m for m in trainer.model.modules() if isinstance(m, TransformerEmbedder)]
        if trainer.cuda_device.type != "cpu" or not len(indexers) == len(embedders) == 1:
            return
        if (embedder := embedders[0]).is_frozen and embedder.layer_weights is None:
            try:
                settings, graph = transformer_graph(embedder, indexers[0])
            except HierparseError as error:
                logger.warning("The encoder runs in floats: %s.", error)
                return
            encoder = StoredEncoder(settings, graph, embedder.layer_groups, self._folder)
            self._encoders[embedder] = embedder.stand_in = encoder

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        for embedder, encoder in self._encoders.items():
            embedder.stand_in = None
            encoder.close()
        if not self._is_kept:
            shutil.rmtree(self._folder, ignore_errors=True)
