import random
from typing import Any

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
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: str,
        sentence_rate: float = 0.8,
        subtree_rate: float = 0.4,
        **kwargs: Any,
    ) -> None:
        for name, rate in {"sentence_rate": sentence_rate, "subtree_rate": subtree_rate}.items():
            if not 0 <= rate <= 1:
                raise ConfigurationError(f"{name} must be from 0 to 1, not {rate}")
        if kwargs.get("max_instances_in_memory") is not None:
            raise ConfigurationError("swapping needs every sentence; unset max_instances_in_memory")
        super().__init__(reader, data_path, **kwargs)
        self.sentence_rate = sentence_rate
        self.subtree_rate = subtree_rate
        self._bank = SubtreeBank(i["sentences"].metadata for i in self.iter_instances())
        self._collate, self.collate_fn = self.collate_fn, self._swap_and_collate

    def _swap_and_collate(self, instances: list[Instance]) -> TensorDict:
        generator = random.Random(random.getrandbits(64))
        return self._collate([self._swapped(instance, generator) for instance in instances])

    def _swapped(self, instance: Instance, generator: random.Random) -> Instance:
        if generator.random() >= self.sentence_rate:
            return instance
        sentence = self._bank.swap(instance["sentences"].metadata, self.subtree_rate, generator)
        return self._index_instance(self.reader.text_to_instance(sentence))
