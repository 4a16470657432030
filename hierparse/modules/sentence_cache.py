from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from torch import Tensor

Key = TypeVar("Key", bound=Hashable)


class SentenceCache(Generic[Key]):
    """Keeps a frozen encoder's output for each sentence, in main memory, up to a size.

    Once full it keeps what it has. An epoch visits every sentence once, so dropping old entries
    would drop each just before it is needed again.
    """

    def __init__(self, megabytes: int) -> None:
        self.max_bytes = megabytes * 2**20
        # Its owner opens it at the first training step. A corpus being parsed is seen only once.
        self.is_open = False
        self.bytes = 0
        self.entries: dict[Key, Tensor] = {}

    def get(
        self, sentences: Sequence[Key], encode: Callable[[list[Key]], list[Tensor]]
    ) -> list[Tensor]:
        missing = [words for words in dict.fromkeys(sentences) if words not in self.entries]
        fresh = dict(zip(missing, encode(missing), strict=True)) if missing else {}
        for words, vectors in fresh.items():
            size = vectors.numel() * vectors.element_size()
            if self.is_open and self.bytes + size <= self.max_bytes:
                # A copy, for a view would keep its whole batch alive.
                self.entries[words] = vectors.to("cpu", copy=True)
                self.bytes += size
        return [fresh[words] if words in fresh else self.entries[words] for words in sentences]
