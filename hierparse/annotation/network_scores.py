"""What a network says about a batch of sentences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from hierparse.annotation.codecs.codec import ScoreArray


@dataclass(frozen=True)
class TreeScores:
    """Arc scores as `decode` takes them, and the relation scores of whichever arcs win.

    `relations` maps heads (sentences, words) to scores (sentences, words, relations).
    """

    arcs: np.ndarray
    relations: Callable[[np.ndarray], ScoreArray]


@dataclass(frozen=True)
class Scores:
    """`tags` maps a column to its (sentences, words, labels) scores.

    `words` are the embedder's vectors, of the shape (sentences, words, dim).
    """

    tags: Mapping[str, ScoreArray] = field(default_factory=dict)
    tree: TreeScores | None = None
    words: ScoreArray = None


@dataclass(frozen=True)
class Temperatures:
    """What scores are divided by to become probabilities, and a line for their log odds.

    `tags` has the weights of `tag_confidence` for each column that gets a confidence.
    """

    arcs: float = 1.0
    relations: float = 1.0
    slope: float = 1.0
    shift: float = 0.0
    tags: dict[str, list[float]] = field(default_factory=dict)

    def confidence(self, probabilities: np.ndarray) -> np.ndarray:
        """What is certain, such as kept annotation, stays certain."""
        clipped = probabilities.astype(np.float64).clip(0, 1)
        in_favour = np.exp(self.shift) * clipped**self.slope
        return in_favour / (in_favour + (1 - clipped) ** self.slope)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
