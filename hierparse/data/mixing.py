"""Large training batches that mix languages, made fast enough to keep a GPU busy."""

import functools
import gc
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict
from allennlp.data.samplers import BatchSampler
from allennlp.nn.util import move_to_device

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import batch_by_cost
from hierparse.annotation.mixed_batches import mixed_targets
from hierparse.data.fields import leaves
from hierparse.data.indexers import PieceIndexer
from hierparse.data.loaders import SwappingDataLoader
from hierparse.data.vocabulary_record import read_record
from hierparse.treebank.sentence import Sentence

# A batch's sentences differ in their words by about this factor.
_BAND = 1.25
# What a sentence costs beside its pieces, counted in pieces.
_SENTENCE_COST = 4


@BatchSampler.register("hierparse_mixed")
class MixedBatchSampler(BatchSampler):
    """Batches sentences of any languages that are alike in their numbers of words and of pieces.

    It is for training only. Dev needs `hierparse_cost`.

    max_pieces: the most pieces in a batch, padding included. Without a transformer, it counts
        words.
    large_treebank: a treebank with fewer words than this is read more than once in an epoch, as if
        it had the geometric mean of the two numbers.
    weights: maps a treebank's name to a factor for how often that treebank is read. A language that
        the encoder does not know needs more passes. `*` in a name stands for any letters, and all
        factors whose names match are multiplied.
    """

    def __init__(
        self,
        max_pieces: int,
        large_treebank: int = 0,
        weights: Optional[dict[str, float]] = None,
    ) -> None:
        self.weights = weights or {}
        if min([max_pieces, *self.weights.values()]) <= 0:
            raise ConfigurationError("max_pieces and weights must be positive")
        self.max_pieces, self.large_treebank = max_pieces, large_treebank
        self._sizes = np.zeros((3, 0))

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        generator = np.random.default_rng(random.getrandbits(64))
        return iter(self._one_pass(instances, generator))

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """The number is right within a few batches."""
        return len(self._one_pass(instances, np.random.default_rng(0)))

    def _one_pass(
        self, instances: Sequence[Instance], generator: np.random.Generator
    ) -> list[list[int]]:
        if self._sizes.shape[1] != len(instances):
            self._sizes = self._measured(instances)
        words, pieces, readings = self._sizes
        counts = (readings + generator.random(len(readings))).astype(int)
        chosen = np.arange(len(counts)).repeat(counts)
        bands = np.floor(np.log(words[chosen]) / math.log(_BAND) + generator.random())
        # Every other band runs from long to short, so a batch that spans two has little padding.
        keys = pieces[chosen] * generator.uniform(0.95, 1.05, len(chosen)) * (-1) ** bands
        order = chosen[np.lexsort((keys, bands))].tolist()
        batches = batch_by_cost((pieces + _SENTENCE_COST).tolist(), order, self.max_pieces)
        return [batches[number] for number in generator.permutation(len(batches))]

    def _measured(self, instances: Sequence[Instance]) -> np.ndarray:
        """Each sentence's words, its pieces, and how often an epoch reads it."""
        sentences = [instance["sentences"].metadata for instance in instances]
        pieces = words = list(map(len, sentences))
        for _, indexer in leaves(instances[0]["words"].token_indexers):
            if isinstance(indexer, PieceIndexer):
                split = indexer.split([instance["words"].column("form") for instance in instances])
                pieces = [sum(map(len, sentence)) for sentence in split]
        sizes: Counter[str] = Counter()
        for sentence, length in zip(sentences, words, strict=True):
            sizes[sentence.language] += length
        readings = {name: self._readings(name, size) for name, size in sizes.items()}
        return np.array([words, pieces, [readings[s.language] for s in sentences]])

    def _readings(self, treebank: str, words: int) -> float:
        fitting = (its for pattern, its in self.weights.items() if fnmatchcase(treebank, pattern))
        return math.sqrt(max(self.large_treebank / words, 1)) * math.prod(fitting)


@DataLoader.register("hierparse_mixing")
class MixingDataLoader(SwappingDataLoader):
    """A `hierparse_swapping` for a multilingual model, which can make batches in other processes.

    batch_workers: how many processes make the batches and their targets. The batches do not depend
        on it. With 0, the training process makes them.
    """

    def __init__(
        self, reader: DatasetReader, data_path: str, batch_workers: int = 0, **kwargs: Any
    ) -> None:
        if kwargs.get("batch_sampler") is None or kwargs.get("versions") is not None:
            raise ConfigurationError(
                "hierparse_mixing needs a batch_sampler, and takes no versions"
            )
        super().__init__(reader, data_path, **kwargs)
        self.batch_workers = batch_workers
        self._annotator_of = functools.cache(
            lambda language: Annotator.from_record(read_record(self._vocab).of_language(language))
        )
        self._orders: list[tuple[int, list[int]]] = []

    def _iter_batches(self) -> Iterator[TensorDict]:
        batches = self.batch_sampler.get_batch_indices(self._instances)
        self._orders[:] = [(random.getrandbits(64), batch) for batch in batches]
        return (move_to_device(batch, self.cuda_device or -1) for batch in self._workers)

    @functools.cached_property
    def _workers(self) -> Any:
        """The workers outlive an epoch, since they remember the targets of words."""
        if self.batch_workers:
            gc.freeze()  # or each collection would walk through all treebanks, in every process
        return torch.utils.data.DataLoader(
            _Batches(self),
            batch_size=None,
            sampler=self._orders,
            num_workers=self.batch_workers,
            collate_fn=lambda batch: batch,
            pin_memory=self.cuda_device is not None and self.cuda_device.type == "cuda",
            multiprocessing_context="fork" if self.batch_workers else None,
            persistent_workers=bool(self.batch_workers),
            generator=torch.Generator(),  # or starting would draw from the model's own
        )

    def batch_of(self, seed: int, positions: list[int]) -> TensorDict:
        generator = random.Random(seed)
        batch = self._collate([self._varied(self._instances[p], generator) for p in positions])
        targets = mixed_targets(batch["sentences"], self._annotator_of)
        sentences = list(map(_without_annotation, batch["sentences"]))
        return {**batch, "sentences": sentences, "targets": targets.converted(torch.from_numpy)}


class _Batches(torch.utils.data.Dataset):
    def __init__(self, loader: MixingDataLoader) -> None:
        self._loader = loader

    def __getitem__(self, order: tuple[int, list[int]]) -> TensorDict:
        return self._loader.batch_of(*order)


def _without_annotation(sentence: Sentence) -> Sentence:
    """The targets stand in for the rest, which would take long to send to another process."""
    kept = {column: sentence.column(column) for column in ("upos", "xpos")}
    return Sentence.from_words(["_"] * len(sentence), kept)
