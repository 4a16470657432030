"""The relations that a parser can predict, and where each may stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hierparse.codecs.arrays import ScoreArray, beside
from hierparse.codecs.codec import NO_LABEL
from hierparse.codecs.labels import LabelSet, annotated_values

__all__ = ["NO_LABEL", "LabelSet", "RelationSet", "annotated_values"]


@dataclass(frozen=True)
class RelationSet(LabelSet):
    """Relations, and which of them training saw under ROOT and under a word."""

    under_root: Sequence[str]
    under_word: Sequence[str]

    def restrict(self, scores: ScoreArray, heads: np.ndarray) -> ScoreArray:
        """(sentences, words, relations) scores, with `-inf` for what these heads rule out."""
        return scores + beside(scores, self.penalties)[(heads == 0).astype(np.intp)]

    def places(self, relation: str) -> tuple[bool, bool]:
        """Whether any relation, known or not, may stand under a word, and under ROOT."""
        is_root = relation.partition(":")[0].lower() == "root"
        if is_root or "root" in map(str.lower, self.under_root):
            return not is_root, is_root
        return relation in self.under_word or relation not in self.under_root, True

    @cached_property
    def penalties(self) -> np.ndarray:
        """(2, relations): `-inf` for what may not stand under a word (row 0) or ROOT (row 1)."""
        # A stray "root" on a word's arc, or another label on ROOT's, is a slip in the treebank.
        named_root = {label for label in self.under_root if label.lower() == "root"}
        allowed = [set(self.under_word) - named_root, named_root or set(self.under_root)]
        return np.array(
            [
                [0 if label in row or not row else -np.inf for label in self.labels]
                for row in allowed
            ],
            dtype=np.float32,
        )
