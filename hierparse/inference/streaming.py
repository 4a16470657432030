"""Cuts a stream of sentences into windows, and has several annotated at once, in bounded memory."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future

from hierparse.errors import FaultHandler, InputError
from hierparse.treebank.sentence import Sentence

# A sentence that a model refuses comes back as the reason.
Outcomes = Sequence[Sentence | InputError]
AnnotateWindow = Callable[[list[Sentence]], Outcomes]


def annotate_stream(
    sentences: Iterable[Sentence],
    annotate: AnnotateWindow,
    executor: Executor,
    workers: int,
    window_words: int,
    on_fault: FaultHandler,
) -> Iterator[Sentence]:
    """Yield in order. The caller's thread reads and writes while the executor annotates.

    All sentences before a fault come out before it is raised.
    """
    pending: deque[tuple[list[Sentence], Future[Outcomes]]] = deque()

    def collect(keep: int) -> Iterator[Sentence]:
        while len(pending) > keep:
            window, future = pending.popleft()
            for sentence, outcome in zip(window, future.result(), strict=True):
                if isinstance(outcome, InputError):
                    on_fault(outcome)
                yield outcome if isinstance(outcome, Sentence) else sentence

    faults: list[InputError] = []
    try:
        for window in _windows(sentences, window_words, faults.append):
            pending.append((window, executor.submit(annotate, window)))
            yield from collect(keep=workers + 1)
        yield from collect(keep=0)
    finally:
        for _, future in pending:
            future.cancel()
    for fault in faults:
        raise fault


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


def _windows(
    sentences: Iterable[Sentence], size: int, on_fatal: FaultHandler
) -> Iterator[list[Sentence]]:
    window: list[Sentence] = []
    words = 0
    try:
        for sentence in sentences:
            window.append(sentence)
            words += len(sentence) or len(sentence.comments) or 1
            if words >= size:
                yield window
                window, words = [], 0
    except InputError as fault:
        on_fatal(fault)
    if window:
        yield window
