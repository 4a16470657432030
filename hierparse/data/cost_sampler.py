import math
import random
from collections.abc import Iterator, Sequence

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler

from hierparse.annotation.batching import batch_by_cost


@BatchSampler.register("hierparse_cost")
class CostBatchSampler(BatchSampler):
    """Batches sentences of similar length. Registered as `hierparse_cost`.

    max_words: the budget of a batch, padding included.
    shuffle: vary the batches and their order from epoch to epoch.
    large_treebank: a treebank with fewer batches than this is repeated, for an epoch of the
        geometric mean of the two numbers. One of a quarter the size gets two passes.
    min_batches: accepted from earlier configs. An epoch makes whole passes until it has this many.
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
