"""A column as one label for each word, and where each relation may stand."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from hierparse.annotation.codecs.codec import (
    NO_LABEL,
    NOTHING_CHOSEN,
    Chosen,
    Codec,
    Decisions,
    ScoreArray,
    beside,
    on_host,
    padded_ids,
)
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

_MAY_BE_BLANK = ("xpos", "feats")


def annotated_values(sentence: Sentence, column: str, has_upos: bool = True) -> list[str | None]:
    """A column with None where it is not annotated.

    `_` is a real value of XPOS and FEATS on a word that has a UPOS. In a treebank without UPOS,
    it is real in a sentence that has any other value in that column.
    """
    if column in sentence.unannotated:
        return [None] * len(sentence)
    values = witnesses = sentence.column(column)
    if column in _MAY_BE_BLANK:
        if not has_upos and set(values) != {BLANK}:
            return list(values)
        witnesses = sentence.column("upos")
    if BLANK not in witnesses:
        return list(values)
    return [
        None if value == witness == BLANK else value
        for value, witness in zip(values, witnesses, strict=True)
    ]


@dataclass(frozen=True)
class LabelSet(Codec):
    """The labels of one column, in the order of their scores."""

    kind = "labels"

    has_upos: bool = field(default=True, kw_only=True)

    @classmethod
    def entries(cls, sentence: Sentence, column: str) -> Iterable[str]:
        has_upos = set(sentence.column("upos")) != {BLANK}
        return filter(None, annotated_values(sentence, column, has_upos))

    @classmethod
    def learn(
        cls, column: str, labels: Sequence[str], has_upos: bool, language: str | None = None
    ) -> "LabelSet | None":
        return cls(column, labels, has_upos=has_upos) if set(labels) - {BLANK} else None

    def __len__(self) -> int:
        return len(self.labels)

    def score_names(self) -> list[Hashable]:
        return list(self.labels)

    def annotated(self, sentence: Sentence) -> list[str | None]:
        return annotated_values(sentence, self.column, self.has_upos)

    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]:
        return [Decisions(self.gold_ids(sentences)[..., None])]

    def decode(
        self, scores: ScoreArray, sentences: Sequence[Sentence], chosen: Chosen = NOTHING_CHOSEN
    ) -> list[list[str]]:
        return self.named(on_host(scores.argmax(-1)))

    def named(self, ids: np.ndarray) -> list[list[str]]:
        """The labels for ids of the shape (sentences, words)."""
        return list(self._labels[ids].tolist())

    def label_scores(self, scores: np.ndarray) -> np.ndarray:
        """Turns a word's scores, along the first axis, into one score for each of the `labels`."""
        return scores

    def gold_ids(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """(sentences, words), with `NO_LABEL` where there is nothing to learn."""
        values = map(self.annotated, sentences)
        return padded_ids([list(map(self.ids.get, row, repeat(NO_LABEL))) for row in values])

    @cached_property
    def ids(self) -> dict[str | None, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array(self.labels, dtype=object)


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
