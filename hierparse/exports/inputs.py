"""An export's counterpart of an indexer: which of the featuriser's arrays its embedder takes."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hierparse.features.ids import MAX_SPELLING, character_ids, vector_ids, word_ids
from hierparse.modules.bilm.lexicon import Lexicon


@dataclass(frozen=True)
class Input:
    """`kind` is `ids`, `characters` or `vectors`, and ids are positions in `entries`."""

    name: str
    kind: str
    column: str
    entries: Sequence[str]
    unknown: int
    lowercase: bool = False
    max_characters: int = 0

    @cached_property
    def _ids(self) -> Mapping[str, int]:
        return {entry: index for index, entry in enumerate(self.entries)}

    def arrays(self, values: Sequence[str]) -> dict[str, np.ndarray]:
        if self.kind == "ids":
            return {self.name: word_ids(values, self._ids, self.unknown, self.lowercase)}
        if self.kind == "vectors":
            return {self.name: vector_ids(values, self._ids)}
        rows = character_ids(values, self._ids, self.unknown, self.max_characters)
        lengths = np.count_nonzero(rows, axis=1).astype(np.int32)
        return {self.name: np.ascontiguousarray(rows.T), lengths_name(self.name): lengths}


@dataclass(frozen=True)
class ElmoInput:
    """`widest_filter` is 0 for a biLM that reads no characters."""

    name: str
    lexicon: dict[str, Any]
    max_characters: int
    widest_filter: int
    reads_words: bool
    kind: str = "elmo"
    column: str = "form"

    @property
    def entries(self) -> Sequence[str]:
        """Words that it knows. A biLM over bytes lists none, and gets single letters."""
        return [*self.lexicon["words"], *self.lexicon["characters"], *string.ascii_letters]

    def arrays(self, values: Sequence[str]) -> dict[str, np.ndarray]:
        lexicon, words = Lexicon(**self.lexicon), [word[:MAX_SPELLING] for word in values]
        ids, characters = np.zeros(len(words), np.int64), np.zeros((len(words), 1), np.int64)
        if self.reads_words:
            ids = lexicon.word_ids(words, self.max_characters)
        if self.widest_filter:
            characters = lexicon.character_ids(words, self.max_characters)
            # Windows of pure padding agree, so one stands for all.
            characters = characters[:, : lexicon.lengths(characters).max() + self.widest_filter]
        return {self.name: ids, f"{self.name}.characters": characters}


def input_from_settings(settings: Mapping[str, Any]) -> Input | ElmoInput:
    return ElmoInput(**settings) if settings["kind"] == "elmo" else Input(**settings)


def lengths_name(name: str) -> str:
    return f"{name}.lengths"
