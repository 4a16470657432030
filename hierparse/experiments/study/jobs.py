"""Runs a study's jobs side by side, each in a process of its own."""

import json
import multiprocessing
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta
from multiprocessing.connection import Connection

from filelock import FileLock

from hierparse import files
from hierparse.annotation.batching import cpu_cores
from hierparse.errors import HierparseError, needing_extra
from hierparse.experiments.study.plan import Job
from hierparse.experiments.study.steps import STEPS
from hierparse.inference.plugins import import_plugins
from hierparse.inference.processes import exit_with_parent

LOG = "job.log"

_SECONDS_BETWEEN_COUNTS = 10  # of a cluster's workers, which may come and go


def run_jobs(
    jobs: Sequence[Job],
    workers: int = 1,
    scheduler: str | None = None,
    packages: Sequence[str] = (),
) -> None:
    """Runs the unfinished jobs. After a failure, it goes on with all that do not need that job."""
    done = {job.folder for job in jobs if job.receipt.exists()}
    waiting = [job for job in jobs if job.folder not in done]
    _say(f"The study has {len(jobs)} jobs, of which {len(done)} are finished.")
    running: dict[Future[str | None], Job] = {}
    failures = []
    with _executor(workers, scheduler) as (executor, slots, threads):
        while True:
            for job in [job for job in waiting if job.needs <= done][
                : max(slots() - len(running), 0)
            ]:
                waiting.remove(job)
                running[executor.submit(_run_apart, job, threads, packages)] = job
                _say(f"[{len(done)}/{len(jobs)}] {job.label}: started in {job.folder}")
            if not running:
                break
            for future in wait(running, _SECONDS_BETWEEN_COUNTS, FIRST_COMPLETED).done:
                job = running.pop(future)
                if cause := future.result():
                    failures.append(f"{job.label}: {cause} (see {job.folder / LOG})")
                    _say(f"[{len(done)}/{len(jobs)}] {job.label}: FAILED: {cause}")
                else:
                    done.add(job.folder)
                    took = timedelta(seconds=round(seconds_of(job)))
                    _say(f"[{len(done)}/{len(jobs)}] {job.label}: finished in {took}")
    if failures:
        raise HierparseError(
            f"{len(failures)} of the study's jobs failed, and {len(waiting)} more need them. "
            "Finished jobs are kept for the next run.\n" + "\n".join(failures)
        )


def seconds_of(job: Job) -> float:
    """How long a finished job took, since it was last started."""
    return json.loads(job.receipt.read_bytes())["seconds"]


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def _executor(
    workers: int, scheduler: str | None
) -> Iterator[tuple[Executor, Callable[[], int], int]]:
    """Yields an executor, how many jobs run at once, and how many threads each job gets."""
    if scheduler is None:
        pool = ThreadPoolExecutor(workers)
        try:
            yield pool, lambda: workers, max(1, cpu_cores() // workers)
        finally:
            pool.shutdown(wait=False)  # so that Ctrl-C does not wait for the jobs
        return
    with needing_extra("dask", "a study on Dask"):
        import distributed

    with distributed.Client(scheduler, set_as_default=False) as client:
        try:
            yield client.get_executor(pure=False), lambda: sum(client.nthreads().values()) or 1, 1
        except distributed.KilledWorker as error:
            raise HierparseError(f"workers keep dying: {error}") from error


def _run_apart(job: Job, threads: int, packages: Sequence[str]) -> str | None:
    """Returns the cause of a failure. AllenNLP's seeds and logging belong to a whole process."""
    if sys.platform == "win32":
        context = multiprocessing.get_context("spawn")
    else:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["hierparse.plugin", __name__])  # imported once for all jobs
    # Dask's workers are daemons, which may have no children lest those outlive them. Ours do not.
    multiprocessing.current_process().daemon = False
    outcome, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(job, threads, packages, sender))
    with outcome:
        with sender:
            process.start()
        try:
            return outcome.recv()
        except EOFError:
            process.join()
            return (
                f"its process died with the status {process.exitcode}, perhaps for lack of memory"
            )
        finally:
            process.join()


def _work(job: Job, threads: int, packages: Sequence[str], outcome: Connection) -> None:
    exit_with_parent()
    try:
        job.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(job.folder / "lock"), open(job.folder / LOG, "ab") as log:
            for descriptor in (1, 2):
                os.dup2(log.fileno(), descriptor)
            if not job.receipt.exists():  # another run of the study may have had the lock
                _perform(job, threads, packages)
        outcome.send(None)
    except (HierparseError, OSError) as error:
        outcome.send(str(error))
    except Exception as error:
        traceback.print_exc()
        outcome.send(f"{type(error).__name__}: {error}")


def _perform(job: Job, threads: int, packages: Sequence[str]) -> None:
    import_plugins(packages)
    import torch

    torch.set_num_threads(threads)
    os.environ["OMP_NUM_THREADS"] = str(threads)  # for the threads of tokenizers
    start = time.monotonic()
    STEPS[job.step](job.folder, **job.arguments)
    receipt = {"label": job.label, "seconds": round(time.monotonic() - start, 1)}
    with files.open_output(job.receipt) as stream:
        json.dump(receipt, stream)
