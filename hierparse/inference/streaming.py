"""Cuts a stream of sentences into windows, and has several threads annotate them at once."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import TypeGuard, TypeVar

from hierparse.annotation.batching import cpu_cores
from hierparse.errors import FaultHandler, InputError
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import Boundary, in_batches, looking_ahead

# A sentence that a model refuses comes back as the reason.
Outcomes = Sequence[Sentence | InputError]
AnnotateWindow = Callable[[list[Sentence]], Outcomes]

Item = TypeVar("Item", bound=Sentence | Boundary)

# Python's share of the work runs on one core, so further threads would only wait for it.
_MAX_THREADS = 6


def annotate_stream(
    items: Iterable[Item],
    annotate: AnnotateWindow,
    executor: Executor,
    workers: int,
    window_words: int,
    on_fault: FaultHandler,
) -> Iterator[Sentence | Item]:
    """Yield in order. The caller's thread reads and writes while the executor annotates."""

    def submit(window: list[Item]) -> Future[Outcomes] | None:
        sentences: list[Sentence] = list(filter(_is_to_annotate, window))
        return executor.submit(annotate, sentences) if sentences else None

    windows = in_batches(items, _size_of, window_words)
    for window, future in looking_ahead(windows, submit, workers + 1):
        outcomes = iter(future.result() if future else ())
        for item in window:
            outcome = next(outcomes) if _is_to_annotate(item) else None
            if isinstance(outcome, InputError):
                on_fault(outcome)
            yield outcome if isinstance(outcome, Sentence) else item


def isolating_faults(annotate: Callable[[list[Sentence]], list[Sentence]]) -> AnnotateWindow:
    """Halves a window that is refused, until the sentences at fault are found."""

    @functools.wraps(annotate)
    def annotate_window(window: list[Sentence]) -> Outcomes:
        try:
            return annotate(window)
        except InputError as fault:
            if len(window) == 1:
                return [fault]
        half = len(window) // 2
        return [*annotate_window(window[:half]), *annotate_window(window[half:])]

    return annotate_window


def _is_to_annotate(item: Sentence | Boundary) -> TypeGuard[Sentence]:
    return isinstance(item, Sentence) and not item.is_passed_over


def _size_of(item: Sentence | Boundary) -> int:
    return (len(item) or len(item.comments) or 1) if isinstance(item, Sentence) else 1


def cpu_threads() -> int:
    return min(cpu_cores(), _MAX_THREADS)
