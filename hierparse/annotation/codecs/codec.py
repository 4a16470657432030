"""What every codec offers."""

import dataclasses
import itertools
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from hierparse.treebank.sentence import Sentence

# The id of padding, of unannotated words and of labels that training never saw.
NO_LABEL = -1

Array = TypeVar("Array")

# A numpy array, or a torch tensor that stays on its GPU while labels are chosen. Codecs use what
# the two have in common, and `on_host`, `beside` and `largest` for the rest.
ScoreArray = Any

# By column, each sentence's values that have been decided already.
Chosen = Mapping[str, Sequence[Sequence[str]]]
NOTHING_CHOSEN: Chosen = {}


@dataclass(frozen=True)
class Decisions(Generic[Array]):
    """What to learn from a batch: each word makes some decisions, each a softmax over its options.

    gold: (sentences, words, decisions), the right option or `NO_LABEL`.
    options: (sentences, words, decisions, options), or a shape that broadcasts to it. Each is an
        index into the word's scores, or `NO_LABEL` to fill up. None stands for all of the scores.
    """

    gold: Array
    options: Array | None = None


@dataclass(frozen=True)
class Codec(ABC):
    """A network gives each word `len(codec)` scores for `column`.

    `labels` are the distinct `entries` of the training data, the most frequent first.
    """

    kind: ClassVar[str]

    column: str
    labels: Sequence[str]

    @classmethod
    @abstractmethod
    def entries(cls, sentence: Sentence, column: str) -> Iterable[str]:
        """What a training sentence adds to the vocabulary."""

    @classmethod
    @abstractmethod
    def learn(
        cls, column: str, labels: Sequence[str], has_upos: bool, language: str | None = None
    ) -> "Codec | None":
        """Returns None if the training data leaves the column empty."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def score_names(self) -> list[Hashable]:
        """What each score stands for, so that fine-tuning can keep its weights."""

    @abstractmethod
    def annotated(self, sentence: Sentence) -> list[str | None]:
        """The sentence's column, with None where it is not annotated."""

    @abstractmethod
    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]: ...

    @abstractmethod
    def decode(
        self, scores: ScoreArray, sentences: Sequence[Sentence], chosen: Chosen = NOTHING_CHOSEN
    ) -> list[list[str]]:
        """From (sentences, words, scores) to values, which may run on into the padding."""

    def for_language(self, language: str | None) -> "Codec":
        """A codec with the same scores, for a model that is known to be of this language."""
        return self

    def to_settings(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.__getstate__()}

    def __getstate__(self) -> dict[str, Any]:
        """Caches cannot be pickled, so only the fields are."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}


def padded_ids(sentences: Sequence[Collection[Any]]) -> np.ndarray:
    """(sentences, words, ...), with `NO_LABEL` for padding."""
    words = np.array(list(itertools.chain.from_iterable(sentences)), dtype=np.int64)
    lengths = np.array(list(map(len, sentences)))
    padded = np.full((len(lengths), lengths.max(), *words.shape[1:]), NO_LABEL, dtype=np.int64)
    padded[np.arange(lengths.max()) < lengths[:, None]] = words
    return padded


def on_host(values: ScoreArray) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.cpu().numpy()


def beside(scores: ScoreArray, table: np.ndarray) -> ScoreArray:
    """A table of floats, where the scores are."""
    return table if isinstance(scores, np.ndarray) else scores.new_tensor(table)


def largest(values: ScoreArray, axis: int) -> ScoreArray:
    return values.max(axis) if isinstance(values, np.ndarray) else values.amax(axis)
