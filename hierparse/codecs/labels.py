"""A column as one label for each word."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from hierparse.codecs.arrays import ScoreArray, on_host
from hierparse.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.treebank.sentence import BLANK, Sentence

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
    def learn(cls, column: str, labels: Sequence[str], has_upos: bool) -> "LabelSet | None":
        return cls(column, labels, has_upos=has_upos) if set(labels) - {BLANK} else None

    def __len__(self) -> int:
        return len(self.labels)

    def score_names(self) -> list[Hashable]:
        return list(self.labels)

    def annotated(self, sentence: Sentence) -> list[str | None]:
        return annotated_values(sentence, self.column, self.has_upos)

    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]:
        return [Decisions(self.gold_ids(sentences)[..., None])]

    def decode(self, scores: ScoreArray, sentences: Sequence[Sentence]) -> list[list[str]]:
        return self.best(scores)

    def best(self, scores: ScoreArray) -> list[list[str]]:
        """From (sentences, words, labels)."""
        return list(self._labels[on_host(scores.argmax(-1))].tolist())

    def gold_ids(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """(sentences, words), with `NO_LABEL` where there is nothing to learn."""
        values = map(self.annotated, sentences)
        return padded_ids([list(map(self._ids.get, row, repeat(NO_LABEL))) for row in values])

    @cached_property
    def _ids(self) -> dict[str | None, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array(self.labels, dtype=object)
