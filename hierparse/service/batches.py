"""Lets requests that arrive together share the batches of a tokenizer and a network."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple

# From some items to a result for each, which does not depend on the other items.
Work = Callable[[list[Any]], Sequence[Any]]

_ITEMS_TO_SHARE = 128  # a job with more fills its batches alone
_WAIT_SECONDS = 0.02  # at most, for requests that are known to be on their way


class _Job(NamedTuple):
    work: Work
    items: list[Any]
    client: "Client"
    is_first: bool  # of its client
    future: Future[Sequence[Any]]


class SharedBatches:
    """A free worker takes a job, and with it the others that have equal `work`.

    A client's first job goes ahead, so that it catches up with the rest and shares their next one.
    """

    def __init__(self, threads: int) -> None:
        self.threads, self._pool = threads, ThreadPoolExecutor(threads)
        self._waiting: list[_Job] = []
        self._expected: set[Client] = set()  # those that are about to hand in a job, or to end
        self._changed = threading.Condition()

    def expect(self, client: "Client", is_expected: bool = True) -> None:
        with self._changed:
            if is_expected and not client.has_ended:
                self._expected.add(client)
            else:
                self._expected.discard(client)
            if not self._expected:
                self._changed.notify_all()

    def submit(self, job: _Job) -> None:
        with self._changed:
            self._waiting.append(job)
            self.expect(job.client, False)
        self._pool.submit(self._run_next)

    def _run_next(self) -> None:
        jobs = self._take()
        for job in jobs:
            if job.client.has_left.is_set():
                job.future.cancel()
        if wanted := [job for job in jobs if job.future.set_running_or_notify_cancel()]:
            _run(wanted, self.expect)

    def _take(self) -> list[_Job]:
        taken: list[_Job] = []
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting and self._expected), _WAIT_SECONDS)
            self._expected.clear()  # one that is slow is not waited for again
            left, size = [], 0
            for job in sorted(self._waiting, key=lambda job: not job.is_first):
                fits = size + len(job.items) <= _ITEMS_TO_SHARE
                if not taken or (fits and job.work == taken[0].work):
                    taken.append(job)
                    size += len(job.items)
                else:
                    left.append(job)
            self._waiting = left
        return taken


class Client(Executor):
    """One request's way to the shared batches. Once it `has_left`, its jobs are cancelled."""

    def __init__(self, batches: SharedBatches) -> None:
        self.workers, self.has_left, self._batches = batches.threads, threading.Event(), batches
        self.has_ended, self._is_new = False, True
        batches.expect(self)

    def submit(self, work: Work, items: list[Any]) -> Future[Any]:  # type: ignore[override]
        job, self._is_new = _Job(work, items, self, self._is_new, Future()), False
        self._batches.submit(job)
        return job.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.has_ended = True
        self._batches.expect(self, False)


def _run(jobs: list[_Job], expect: Callable[[Client], None]) -> None:
    try:
        results = jobs[0].work([item for job in jobs for item in job.items])
    except Exception as error:
        if len(jobs) == 1:
            jobs[0].future.set_exception(error)
        else:  # so that it fails only the request that caused it
            for job in jobs:
                _run([job], expect)
        return
    start = 0
    for job in jobs:
        expect(job.client)
        job.future.set_result(results[start : (start := start + len(job.items))])
