import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import lazy_groups_of
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.samplers import BatchSampler

from hierparse.data.swapping_loader import SwappingDataLoader


@DataLoader.register("hierparse_distilling")
class DistillingDataLoader(DataLoader):
    """Streams a teacher's output, with the treebank's batches spread among its own.

    Registered as `hierparse_distilling`. An epoch is one pass over the teacher's output. The
    treebank is repeated as needed, with its subtrees swapped, and it alone supplies the labels.

    silver_path: what the teacher has parsed, as a file, a glob or a URL.
    batch_sampler: makes the batches of both.
    treebank_share: the treebank's share of the batches.
    shuffled_sentences: how many of the teacher's sentences are in memory, and shuffled together.
    counted_sentences: how many of its first sentences add their words to the vocabulary.
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        silver_path: str,
        batch_sampler: BatchSampler,
        treebank_share: float = 0.2,
        shuffled_sentences: int = 10_000,
        counted_sentences: int = 100_000,
    ) -> None:
        if not silver_path:
            raise ConfigurationError("SILVER_PATH must name the CoNLL-U that a teacher has parsed")
        if not 0 <= treebank_share < 1:
            raise ConfigurationError(f"treebank_share must be from 0 to under 1: {treebank_share}")
        self.reader, self.data_path = reader, data_path
        self._treebank = SwappingDataLoader(reader, data_path, batch_sampler=batch_sampler)
        self._silver = MultiProcessDataLoader(
            reader,
            silver_path,
            batch_sampler=batch_sampler,
            max_instances_in_memory=shuffled_sentences,
            quiet=True,
        )
        self._sampler, self._shuffled_sentences = batch_sampler, shuffled_sentences
        self._treebank_batches_for_each = treebank_share / (1 - treebank_share)
        self._counted_sentences = counted_sentences

    def __iter__(self) -> Iterator[TensorDict]:
        treebank = itertools.chain.from_iterable(itertools.repeat(self._treebank))
        taken = 0
        for number, batch in enumerate(self._silver, start=1):
            yield batch
            due = round(number * self._treebank_batches_for_each)
            yield from itertools.islice(treebank, due - taken)
            taken = due

    def __len__(self) -> int:
        return self._silver_batches + round(self._silver_batches * self._treebank_batches_for_each)

    def iter_instances(self) -> Iterator[Instance]:
        """What the vocabulary is made from."""
        yield from self._treebank.iter_instances()
        for instance in itertools.islice(self._silver.iter_instances(), self._counted_sentences):
            yield Instance({"words": instance["words"]})

    def index_with(self, vocab: Vocabulary) -> None:
        self._treebank.index_with(vocab)
        self._silver.index_with(vocab)

    def set_target_device(self, device: torch.device) -> None:
        self._treebank.set_target_device(device)
        self._silver.set_target_device(device)

    @cached_property
    def _silver_batches(self) -> int:
        """Counting reads the whole file, which also finds its faults before training starts."""
        groups = lazy_groups_of(self._silver.iter_instances(), self._shuffled_sentences)
        return sum(map(self._sampler.get_num_batches, groups))
