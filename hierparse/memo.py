from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_MAX_ENTRIES = 50_000


class Memo(dict[Key, Value]):
    """A function's results. Unlike `lru_cache` on a method, it can be pickled with its owner.

    `map(memo.__getitem__, keys)` runs no Python for a key that it has seen.
    """

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MAX_ENTRIES:
            self.clear()
        value = self[key] = self._function(key)
        return value
