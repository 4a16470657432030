"""The vocabulary and the batches that a tokenizer trains on."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from random import Random, getrandbits
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary

from hierparse.data.vocabulary_record import read_record, update_record
from hierparse.tokenization.trained.examples import Examples
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import (
    NO_SPACING,
    WrittenSentence,
    as_written,
    has_spacing,
    lay_out,
)

# A small treebank gets smaller batches, so that its few passes still make this many steps.
_MIN_STEPS, _MIN_BATCH_SIZE = 300, 4


@Vocabulary.register("hierparse_tokenizer", constructor="from_treebank")
class TokenizerVocabulary(Vocabulary):
    """Collects the characters, words and edits that a tokenizer knows, for its record."""

    @classmethod
    def from_treebank(cls, instances: Iterable[Instance]) -> "TokenizerVocabulary":
        sentences = [instance["sentences"].metadata for instance in instances]
        if not has_spacing(sentences):
            raise ConfigurationError(f"a tokenizer cannot be trained: {NO_SPACING}")
        return cls.of(Inventory.learn(as_written(sentences)))

    @classmethod
    def of(cls, inventory: Inventory) -> "TokenizerVocabulary":
        vocab = cls()
        update_record(vocab, tokenizer={"inventory": asdict(inventory)})
        return vocab


def read_inventory(vocab: Vocabulary) -> Inventory:
    settings = read_record(vocab).tokenizer
    if settings is None:
        raise ConfigurationError("a tokenizer needs a vocabulary of the type hierparse_tokenizer")
    return Inventory(**settings["inventory"])


class Windows:
    """The batches of a whole training run. `WindowDataLoader` describes the arguments."""

    def __init__(
        self,
        sentences: list[WrittenSentence],
        window_size: int,
        batch_size: int,
        passes: float,
        max_passes: float,
    ) -> None:
        if min(window_size, batch_size, passes, max_passes) <= 0:
            raise ConfigurationError("the sizes and passes of hierparse_windows must be positive")
        self._sentences, self._window_size = sentences, window_size
        self._device = torch.device("cpu")
        characters = len(lay_out(self._sentences)[0])
        to_read = min(passes * math.sqrt(200_000 * characters), max_passes * characters)
        windows = math.ceil(to_read / window_size)
        self._batch_size = min(batch_size, max(windows // _MIN_STEPS, _MIN_BATCH_SIZE))
        self._steps = math.ceil(windows / self._batch_size)

    def __len__(self) -> int:
        return self._steps

    def __iter__(self) -> Iterator[TensorDict]:
        windows = self._examples.windows(self._window_size, Random(getrandbits(64)))
        for _ in range(self._steps):
            batch = zip(*itertools.islice(windows, self._batch_size), strict=True)
            features, targets = (torch.from_numpy(np.stack(part)).long() for part in batch)
            yield {"features": features.to(self._device), "targets": targets.to(self._device)}

    def index_with(self, vocab: Vocabulary) -> None:
        self._examples = Examples(self._sentences, read_inventory(vocab))

    def set_target_device(self, device: torch.device) -> None:
        self._device = device


@DataLoader.register("hierparse_windows")
class WindowDataLoader(Windows, DataLoader):
    """Windows of a treebank's running text, for a tokenizer.

    One epoch is a whole training run, whose length follows from the size of the treebank.

    window_size: the number of characters in a window.
    batch_size: the number of windows in a batch.
    passes: how often a treebank of 200,000 characters is read. One of four times the size is read
        half as often.
    max_passes: the most passes that are made, however small the treebank is.
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        window_size: int = 100,
        batch_size: int = 16,
        passes: float = 20,
        max_passes: float = 30,
    ) -> None:
        self.data_path = data_path
        self._instances = list(reader.read(data_path))
        sentences = as_written(i["sentences"].metadata for i in self._instances)
        super().__init__(sentences, window_size, batch_size, passes, max_passes)

    def iter_instances(self) -> Iterator[Instance]:
        return iter(self._instances)
