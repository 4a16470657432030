from dataclasses import dataclass

from hierparse.errors import HierparseError

MAX_TREES = 1_000


@dataclass(frozen=True)
class Options:
    """What to do besides finding the best tags and the best tree.

    confidence: write each word's probability of the right head and relation, and their mean.
    minimum_risk: choose the tree with the most right heads in expectation.
    keep_annotation: keep the lemmas, tags, heads and relations that the input has.
    k_best: give this many trees for each sentence, if it has as many.
    """

    confidence: bool = False
    minimum_risk: bool = False
    keep_annotation: bool = False
    k_best: int | None = None

    def __post_init__(self) -> None:
        if self.k_best is not None and not 1 <= self.k_best <= MAX_TREES:
            raise HierparseError(f"the number of best trees must be from 1 to {MAX_TREES:,}")
        if self.k_best and self.minimum_risk:
            raise HierparseError("minimum risk chooses one tree, so it cannot give the k best")

    @property
    def needs_probabilities(self) -> bool:
        return self.confidence or self.minimum_risk or self.k_best is not None


PLAIN = Options()
