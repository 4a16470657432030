from collections.abc import Sequence
from dataclasses import dataclass, field

from hierparse.errors import HierparseError
from hierparse.tokenization.lexicon import Lexicon
from hierparse.treebank.sentence import Sentence

MAX_TREES = 1_000

# The longest sentences on which each takes seconds. Its time grows with the cube of the length,
# and that of the k best projective trees with the fourth power.
MAX_WORDS_FOR_PROBABILITIES = {"eisner": 600}
MAX_WORDS_FOR_K_BEST = {"mst": 600, "eisner": 300}


@dataclass(frozen=True)
class Options:
    """What to do besides finding the best tags and the best tree.

    confidence: write how likely each word's arc, UPOS, features and lemma are to be right.
    minimum_risk: choose the tree with the most right heads in expectation.
    keep_annotation: keep the lemmas, tags, heads and relations that the input has.
    k_best: give this many trees for each sentence, if it has as many.
    enhanced: fill DEPS with the enhanced graph of each tree.
    lexicon: the user's forms, with the lemmas and UPOS that they get unless annotation is kept.
    """

    confidence: bool = False
    minimum_risk: bool = False
    keep_annotation: bool = False
    k_best: int | None = None
    # The repr is in the fingerprint of stored output folders, so later options stay out of it.
    enhanced: bool = field(default=False, repr=False)
    lexicon: Lexicon | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.k_best is not None and not 1 <= self.k_best <= MAX_TREES:
            raise HierparseError(f"the number of best trees must be from 1 to {MAX_TREES:,}")
        if self.k_best and self.minimum_risk:
            raise HierparseError("minimum risk chooses one tree, so it cannot give the k best")

    @property
    def needs_probabilities(self) -> bool:
        return self.confidence or self.minimum_risk or self.k_best is not None

    def refuse_too_long(self, sentences: Sequence[Sentence], decoder: str) -> None:
        if not self.needs_probabilities:
            return
        name, limit = "probabilities", MAX_WORDS_FOR_PROBABILITIES.get(decoder)
        if self.k_best and self.k_best > 1:
            name, limit = "the k best trees", MAX_WORDS_FOR_K_BEST[decoder]
        for sentence in sentences:
            if limit and len(sentence) > limit:
                cause = f"the sentence is over the limit of {limit} words for {name}"
                raise sentence.error(f"{cause} with the {decoder} decoder")


PLAIN = Options()
