import random
from collections import Counter
from collections.abc import Callable
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict
from allennlp.data.data_loaders import MultiProcessDataLoader

from hierparse.treebank.subtrees import SubtreeBank


@DataLoader.register("hierparse_swapping")
class SwappingDataLoader(MultiProcessDataLoader):
    """Swaps subtrees between training sentences, anew for each batch.

    Registered as `hierparse_swapping`, with the options of AllenNLP's default loader. A sentence
    keeps its length, so batches keep their size. Dev needs a `validation_data_loader` of its own.

    sentence_rate: how often a sentence is changed. The rest of the time it is read as written.
    subtree_rate: how often each subtree of such a sentence is chosen.
    versions: if given, a sentence has no more versions than this, the first as written, so that
        the cache of a frozen encoder can hold them all.
    """

    collate_fn: Callable[[list[Instance]], TensorDict]

    def __init__(
        self,
        reader: DatasetReader,
        data_path: str,
        sentence_rate: float = 0.8,
        subtree_rate: float = 0.4,
        versions: Optional[int] = None,
        **kwargs: Any,
    ) -> None:
        if versions is not None and versions < 1:
            raise ConfigurationError(f"versions must be positive, not {versions}")
        for name, rate in {"sentence_rate": sentence_rate, "subtree_rate": subtree_rate}.items():
            if not 0 <= rate <= 1:
                raise ConfigurationError(f"{name} must be from 0 to 1, not {rate}")
        if kwargs.get("max_instances_in_memory") is not None:
            raise ConfigurationError("swapping needs every sentence; unset max_instances_in_memory")
        super().__init__(reader, data_path, **kwargs)
        self.sentence_rate = sentence_rate
        self.subtree_rate = subtree_rate
        self.versions = versions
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
        if version == 0 or generator.random() >= self.sentence_rate:
            return instance
        swapped = self._bank.swap(sentence, self.subtree_rate, generator)
        return self._index_instance(self.reader.text_to_instance(swapped))
