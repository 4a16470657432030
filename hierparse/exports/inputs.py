"""Turns words into the arrays that an exported embedder takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hierparse.annotation.words import MAX_SPELLING, shorten
from hierparse.vectors import look_up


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
        ids, unknown = self._ids, self.unknown
        if self.kind == "characters":
            return self._spell([shorten(value, self.max_characters) for value in values])
        if self.kind == "vectors":
            rows = [look_up(value[:MAX_SPELLING], ids) or unknown for value in values]
        else:
            rows = [
                ids.get(v, unknown) for v in (map(str.lower, values) if self.lowercase else values)
            ]
        return {self.name: np.array(rows, dtype=np.int64)}

    def _spell(self, words: Sequence[str]) -> dict[str, np.ndarray]:
        ids, unknown = self._ids, self.unknown
        lengths = np.array(list(map(len, words)), dtype=np.int32)
        padded = np.zeros((len(words), lengths.max()), dtype=np.int64)
        is_character = np.arange(padded.shape[1]) < lengths[:, None]
        padded[is_character] = [ids.get(character, unknown) for character in "".join(words)]
        return {self.name: np.ascontiguousarray(padded.T), lengths_name(self.name): lengths}


def lengths_name(name: str) -> str:
    return f"{name}.lengths"
