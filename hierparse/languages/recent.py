import gc
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Generic, TypeVar

Part = TypeVar("Part")


class RecentLanguages(Generic[Part]):
    """Keeps what was opened for each language, such as its tokenizer. Threads may share it."""

    # How many languages each such cache of the process keeps. A run that mixes many languages
    # would have to open them again for each window, so only the service sets a limit.
    limit: ClassVar[int | None] = None

    def __init__(self) -> None:
        self._parts: OrderedDict[str, Part] = OrderedDict()

    def __reduce__(self) -> tuple[Any, ...]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return RecentLanguages, ()

    def get(self, language: str, open_part: Callable[[str], Part]) -> Part:
        with suppress(KeyError):
            self._parts.move_to_end(language)
            return self._parts[language]
        if self.limit is not None and len(self._parts) >= self.limit:
            for old in list(self._parts)[: len(self._parts) + 1 - self.limit]:
                self._parts.pop(old, None)
            gc.collect()  # a part's caches refer back to it, and the new one can use their memory
        return self._parts.setdefault(language, open_part(language))
