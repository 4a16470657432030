import random
from collections.abc import Sequence

from hierparse.treebank.sentence import Sentence


def sample_sentences(sentences: Sequence[Sentence], fraction: float, seed: int) -> list[Sentence]:
    """A random share, at least one, in file order. With one seed, smaller shares nest in larger."""
    order = list(range(len(sentences)))
    random.Random(seed).shuffle(order)
    return [sentences[index] for index in sorted(order[: max(1, round(fraction * len(order)))])]
