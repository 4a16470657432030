"""Batches of sentences: as a treebank has them, or with swapped subtrees."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.samplers import BatchSampler

from hierparse.annotation.batching import batch_by_cost, by_language
from hierparse.data.fields import leaves
from hierparse.data.indexers import PieceIndexer
from hierparse.treebank.careless import in_lower_case, without_last_mark
from hierparse.treebank.subtrees import SubtreeBank


@BatchSampler.register("hierparse_cost")
class CostBatchSampler(BatchSampler):
    """Batches sentences of similar length, and of one language.

    max_words: the most words in a batch, padding included.
    shuffle: vary the batches and their order from epoch to epoch.
    large_treebank: a treebank with fewer batches than this is repeated, until an epoch has the
        geometric mean of this number and the treebank's own. A treebank of a quarter of this size
        thus gets two passes. That holds for each language, so small languages are read more often
        than their share.
    min_batches: an epoch makes whole passes over the treebank until it has this many batches.
    """

    def __init__(
        self, max_words: int, shuffle: bool = True, min_batches: int = 1, large_treebank: int = 0
    ) -> None:
        if max_words < 1:
            raise ConfigurationError(f"max_words must be positive, not {max_words}")
        self.max_words = max_words
        self.shuffle = shuffle
        self.min_batches = min_batches
        self.large_treebank = large_treebank

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        return iter(self._batches(instances, random.Random(random.getrandbits(64))))

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """Exact without shuffling, and within a few batches with it."""
        return len(self._batches(instances, random.Random(0)))

    def _batches(self, instances: Sequence[Instance], generator: random.Random) -> list[list[int]]:
        lengths = [len(instance["words"]) for instance in instances]
        sentences = [i["sentences"].metadata for i in instances if "sentences" in i]
        languages = by_language(sentences)
        if len(languages) < 2:
            return self._of_treebank(lengths, generator)
        batches = [
            [positions[k] for k in batch]
            for positions in languages
            for batch in self._of_treebank([lengths[p] for p in positions], generator)
        ]
        if self.shuffle:
            generator.shuffle(batches)
        return batches

    def _of_treebank(self, lengths: list[int], generator: random.Random) -> list[list[int]]:
        batches = self._one_pass(lengths, generator)
        wanted = math.isqrt(len(batches) * self.large_treebank)
        while lengths and len(batches) < self.min_batches:
            batches += self._one_pass(lengths, generator)
        while len(batches) < wanted:
            batches += self._one_pass(lengths, generator)[: wanted - len(batches)]
        return batches

    def _one_pass(self, lengths: list[int], generator: random.Random) -> list[list[int]]:
        noise = 0.1 if self.shuffle else 0.0
        keys = [length * generator.uniform(1 - noise, 1 + noise) for length in lengths]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        batches = batch_by_cost(lengths, order, self.max_words)
        if self.shuffle:
            generator.shuffle(batches)
        return batches


@DataLoader.register("hierparse_swapping")
class SwappingDataLoader(MultiProcessDataLoader):
    """Swaps subtrees between training sentences, anew for each batch.

    It has the options of AllenNLP's default loader. A sentence keeps its length, so batches keep
    their size. Dev needs a `validation_data_loader` of its own.

    sentence_rate: how often a sentence is changed. The rest of the time it is read as written.
    subtree_rate: how often each subtree of such a sentence is chosen.
    versions: if given, swapping makes at most this many versions of a sentence, the original
        included, so that the cache of a frozen encoder can hold them all.
    transformer_versions: the default of `versions` for a model that reads a transformer.
    careless_rate: how often a sentence is put in lower case, and how often it loses its last mark.
    """

    collate_fn: Callable[[list[Instance]], TensorDict]

    def __init__(
        self,
        reader: DatasetReader,
        data_path: str,
        sentence_rate: float = 0.8,
        subtree_rate: float = 0.4,
        versions: Optional[int] = None,
        careless_rate: float = 0.0,
        transformer_versions: Optional[int] = None,
        **kwargs: Any,
    ) -> None:
        indexers = leaves(getattr(reader, "token_indexers", {}))
        if versions is None and any(isinstance(its, PieceIndexer) for _, its in indexers):
            versions = transformer_versions
        if versions is not None and versions < 1:
            raise ConfigurationError(f"versions must be positive, not {versions}")
        rates = {"sentence": sentence_rate, "subtree": subtree_rate, "careless": careless_rate}
        for name, rate in rates.items():
            if not 0 <= rate <= 1:
                raise ConfigurationError(f"{name}_rate must be from 0 to 1, not {rate}")
        if kwargs.get("max_instances_in_memory") is not None:
            raise ConfigurationError("swapping needs every sentence; unset max_instances_in_memory")
        super().__init__(reader, data_path, **kwargs)
        self.sentence_rate = sentence_rate
        self.subtree_rate = subtree_rate
        self.versions = versions
        self.careless_rate = careless_rate
        self._readings: Counter[int] = Counter()
        self._bank = SubtreeBank(i["sentences"].metadata for i in self.iter_instances())
        self._collate, self.collate_fn = self.collate_fn, self._swap_and_collate

    def _swap_and_collate(self, instances: list[Instance]) -> TensorDict:
        return self._collate([self._swapped(instance) for instance in instances])

    def _swapped(self, instance: Instance) -> Instance:
        sentence = instance["sentences"].metadata
        if self.versions is None:
            version = random.getrandbits(64)
        else:
            # In turn, so that the encoder meets all new sentences early, in full batches.
            version = self._readings[id(instance)] % self.versions
            self._readings[id(instance)] += 1
        generator = random.Random(f"{version} {sentence.column('form')}")
        return self._varied(instance, generator) if version else instance

    def _varied(self, instance: Instance, generator: random.Random) -> Instance:
        sentence = original = instance["sentences"].metadata
        if generator.random() < self.sentence_rate:
            sentence = self._bank.swap(sentence, self.subtree_rate, generator)
        for change in in_lower_case, without_last_mark:
            if generator.random() < self.careless_rate:
                sentence = change(sentence)
        if sentence is original:
            return instance
        return self._index_instance(self.reader.text_to_instance(sentence))
