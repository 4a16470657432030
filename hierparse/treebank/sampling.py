import random
from collections.abc import Sequence

from hierparse.treebank.sentence import Sentence


def sample_sentences(sentences: Sequence[Sentence], fraction: float, seed: int) -> list[Sentence]:
    """A random share, at least one, in file order. With one seed, smaller shares nest in larger."""
    order = list(range(len(sentences)))
    random.Random(seed).shuffle(order)
    return [sentences[index] for index in sorted(order[: max(1, round(fraction * len(order)))])]


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to train on and a seeded tenth for dev, both in file order.

    Dev gets at most 1,000. Of a few dozen it gets five, as fewer say too little, but never more
    than a quarter, nor none.
    """
    size = len(sentences)
    count = max(min(size // 10, 1_000), min(size // 4, 5), 1)
    chosen = set(random.Random(0).sample(range(size), count))
    training = [sentence for index, sentence in enumerate(sentences) if index not in chosen]
    return training, [sentences[index] for index in sorted(chosen)]
