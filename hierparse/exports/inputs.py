"""An export's counterpart of an indexer: which of the featuriser's arrays its embedder takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hierparse.features.ids import character_ids, vector_ids, word_ids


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


def lengths_name(name: str) -> str:
    return f"{name}.lengths"
