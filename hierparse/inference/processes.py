"""Processes of this machine, each with a copy of one `Parser`."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from hierparse.errors import HierparseError
from hierparse.inference.handing_out import Submit

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser

_own_parser: list["Parser"] = []  # of a worker


@contextmanager
def local_workers(parser: "Parser", workers: int) -> Iterator[Submit]:
    """Work that needs a large model stays on threads, which share one copy of that model."""
    # A fork starts at once, but it would also copy any lock that another thread holds.
    is_alone = all(t.daemon or t is threading.current_thread() for t in threading.enumerate())
    context = multiprocessing.get_context(
        "fork" if sys.platform == "linux" and is_alone else "spawn"
    )
    processes = ProcessPoolExecutor(workers, context, initializer=_adopt, initargs=(parser,))
    threads = ThreadPoolExecutor(workers)

    def submit(languages: set[str], function: Callable[..., Any], given: tuple[Any, ...]) -> Future:
        if all(map(parser.has_small_models, languages)):
            return processes.submit(_with_own_parser, function, *given)
        return threads.submit(function, parser, *given)

    try:
        processes.submit(int)  # so that all are forked before one of the threads runs
        yield submit
    except BrokenProcessPool:
        raise HierparseError(
            "a worker process died, perhaps for lack of memory; try fewer with --workers. A "
            'script that names workers must do its work under `if __name__ == "__main__":`'
        ) from None
    finally:
        for pool in processes, threads:
            pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C does not wait


def exit_with_parent() -> None:
    """A process that was killed leaves no worker running."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait_and_exit() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


def _adopt(parser: "Parser") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    exit_with_parent()
    gc.freeze()  # a collection would write to, and so copy, the memory that a fork shares
    _own_parser.append(parser)


def _with_own_parser(function: Callable[..., Any], *given: Any) -> Any:
    return function(_own_parser[-1], *given)
