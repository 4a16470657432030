"""The values that a model can predict, and gold annotation as their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hierparse.treebank.sentence import BLANK, Sentence

# The id of padding, of unannotated words and of labels that training never saw.
NO_LABEL = -1


def annotated_values(sentence: Sentence, column: str) -> list[str | None]:
    """A column with None where it is not annotated.

    `_` is a real value of XPOS and FEATS, except on a word that has no UPOS either.
    """
    values = sentence.column(column)
    witnesses = sentence.column("upos") if column in ("xpos", "feats") else values
    return [
        None if value == witness == BLANK else value
        for value, witness in zip(values, witnesses, strict=True)
    ]


@dataclass(frozen=True)
class LabelSet:
    """The labels of one column, in the order of their scores."""

    column: str
    labels: Sequence[str]

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def _ids(self) -> dict[str | None, int]:
        return {label: index for index, label in enumerate(self.labels)}

    def best(self, scores: np.ndarray) -> list[list[str]]:
        """From (sentences, words, labels)."""
        return [[self.labels[index] for index in row] for row in scores.argmax(-1).tolist()]

    def gold_ids(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """(sentences, words), with `NO_LABEL` where there is nothing to learn."""
        ids = np.full((len(sentences), max(map(len, sentences))), NO_LABEL, dtype=np.int64)
        for row, sentence in zip(ids, sentences, strict=True):
            values = annotated_values(sentence, self.column)
            row[: len(values)] = [self._ids.get(value, NO_LABEL) for value in values]
        return ids


@dataclass(frozen=True)
class RelationSet(LabelSet):
    """Relations, and which of them training saw under ROOT and under a word."""

    under_root: Sequence[str]
    under_word: Sequence[str]

    def restrict(self, scores: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """(sentences, words, relations) scores, with `-inf` for what these heads rule out."""
        return scores + self.penalties[(heads == 0).astype(np.intp)]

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
