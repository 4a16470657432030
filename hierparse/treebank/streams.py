"""Streams of sentences or text, worked on in batches by other threads, in bounded memory."""

import enum
import gc
import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TypeVar

from hierparse.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# At Python's 700, collections take a tenth of the time, and a parse leaves them almost nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Collects garbage seldom in the block. If threads overlap, the first restores the setting."""
    usual, *_ = gc.get_threshold()
    if is_frequent := 0 < usual < _OBJECTS_BETWEEN_COLLECTIONS:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if is_frequent:
            gc.set_threshold(usual)


class Boundary(enum.Enum):
    """Lets several inputs share one stream, and so its batches. Every step passes it on."""

    END_OF_INPUT = enum.auto()


def joined(inputs: Iterable[Iterable[Item]]) -> Iterator[Item | Boundary]:
    for items in inputs:
        yield from items
        yield Boundary.END_OF_INPUT


def separated(stream: Iterable[Item | Boundary]) -> Iterator[Iterator[Item]]:
    """The reverse of `joined`. Each input must be used up before the next is asked for."""

    def until_boundary(items: Iterable[Item | Boundary]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, Boundary):
                return
            yield item

    rest = iter(stream)
    for first in rest:
        yield until_boundary(itertools.chain([first], rest))


def in_batches(
    items: Iterable[Item],
    size_of: Callable[[Item], int],
    limit: int,
    can_wait: Callable[[Item], bool] = lambda _: True,
) -> Iterator[list[Item]]:
    """A batch ends at the size `limit`, or at once unless its first item `can_wait`.

    The items before a fault in reading come out before it is raised.
    """
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += size_of(item)
            if size >= limit or not can_wait(batch[0]):
                yield batch
                batch, size = [], 0
    except InputError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def made_ahead(items: Iterator[Item], ahead: int) -> Iterator[Item]:
    """Another thread makes the next few items while the caller works on this one."""
    with ThreadPoolExecutor(1) as maker:
        asked = looking_ahead(itertools.count(), lambda _: maker.submit(next, items, None), ahead)
        with closing(asked):
            for _, future in asked:
                if future is None or (item := future.result()) is None:
                    return
                yield item


def looking_ahead(
    batches: Iterable[Item], submit: Callable[[Item], Future[Result] | None], ahead: int
) -> Generator[tuple[Item, Future[Result] | None], None, None]:
    """Each batch and its work, in order, once `ahead` later ones have been submitted too.

    A batch that needs no work does not wait for later ones. All batches before a fault in reading
    come out before it is raised.
    """
    pending: deque[tuple[Item, Future[Result] | None]] = deque()

    def release(keep: int) -> Iterator[tuple[Item, Future[Result] | None]]:
        while pending and (len(pending) > keep or pending[0][1] is None):
            yield pending.popleft()

    try:
        for batch in batches:
            pending.append((batch, submit(batch)))
            yield from release(keep=ahead)
        yield from release(keep=0)
    except InputError:
        yield from release(keep=0)
        raise
    finally:
        for _, future in pending:
            if future:
                future.cancel()
