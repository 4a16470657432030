"""Lets requests that arrive together share the batches of a tokenizer and a network."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple

# From some items to a result for each, which does not depend on the other items.
Work = Callable[[list[Any]], Sequence[Any]]

_ITEMS_TO_SHARE = 128  # a job with more fills its batches alone


class _Job(NamedTuple):
    work: Work
    items: list[Any]
    has_left: threading.Event
    future: Future[Sequence[Any]]


class SharedBatches:
    """A free worker takes the oldest job and others with equal `work`. No job waits for company."""

    def __init__(self, threads: int) -> None:
        self.threads, self._pool = threads, ThreadPoolExecutor(threads)
        self._waiting: list[_Job] = []
        self._lock = threading.Lock()

    def submit(
        self, work: Work, items: list[Any], has_left: threading.Event
    ) -> Future[Sequence[Any]]:
        """The job is cancelled if its client has left by its turn."""
        job = _Job(work, items, has_left, Future())
        with self._lock:
            self._waiting.append(job)
        self._pool.submit(self._run_next)
        return job.future

    def _run_next(self) -> None:
        jobs = self._take()
        for job in jobs:
            if job.has_left.is_set():
                job.future.cancel()
        if wanted := [job for job in jobs if job.future.set_running_or_notify_cancel()]:
            _run(wanted)

    def _take(self) -> list[_Job]:
        taken: list[_Job] = []
        with self._lock:
            left, size = [], 0
            for job in self._waiting:
                fits = (
                    taken and job.work == taken[0].work and size + len(job.items) <= _ITEMS_TO_SHARE
                )
                if fits or not taken:
                    taken.append(job)
                    size += len(job.items)
                else:
                    left.append(job)
            self._waiting = left
        return taken


class Client(Executor):
    """One request's way to the shared batches."""

    def __init__(self, batches: SharedBatches) -> None:
        self.workers, self.has_left, self._batches = batches.threads, threading.Event(), batches

    def submit(self, work: Work, items: list[Any]) -> Future[Any]:  # type: ignore[override]
        return self._batches.submit(work, items, self.has_left)


def _run(jobs: list[_Job]) -> None:
    try:
        results = jobs[0].work([item for job in jobs for item in job.items])
    except Exception as error:
        if len(jobs) == 1:
            jobs[0].future.set_exception(error)
        else:  # so that it fails only the request that caused it
            for job in jobs:
                _run([job])
        return
    start = 0
    for job in jobs:
        job.future.set_result(results[start : (start := start + len(job.items))])
