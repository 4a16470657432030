"""Whole commands on 400,000 words of English: one core against two, Dask, and two conversions.

python -m benchmarks.speed.cores DATA
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import distributed

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.process import usage_of
from benchmarks.speed.texts import WIKIPEDIA, texts
from benchmarks.speed.timing import median_seconds
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.streams import in_batches
from hierparse.writing.page import MAX_WORDS

WORDS = 400_000


def on_cores(count: int, *arguments: object) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:count])
    usage_of("hierparse", *arguments)
    os.sched_setaffinity(0, cores)


def parents_share_under_dask(text: Path, output: Path) -> float:
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = partial(client.run, time.process_time)
        before = sum(workers().values())
        used = usage_of(
            "hierparse", "parse", text, "-o", output, "--scheduler", cluster.scheduler_address
        )
        parent = used.ru_utime + used.ru_stime
        return round(parent / (parent + sum(workers().values()) - before), 3)


def main(data: Path, folder: Path) -> None:
    os.environ.pop("OMP_NUM_THREADS", None)
    text, one, two, dask, some = (folder / name for name in ("text", "1", "2", "dask", "some"))
    text.write_text(next(texts(data / WIKIPEDIA, WORDS)), "utf-8")
    jobs = {
        "one_core": partial(on_cores, 1, "parse", text, "-o", one),
        "two_cores": partial(on_cores, 2, "parse", text, "-o", two),
    }
    seconds, share = median_seconds(jobs, 3), parents_share_under_dask(text, dask)
    assert one.read_bytes() == two.read_bytes() == dask.read_bytes()
    words = sum(map(len, read_treebank(one)))
    speeds = {name: round(words / taken) for name, taken in seconds.items()}

    # A page holds no more than these.
    write_treebank(sentences := next(in_batches(read_treebank(one), len, MAX_WORDS - 1_000)), some)
    jobs = {"parse": partial(on_cores, 1, "parse", some, "-o", one)}
    jobs |= {
        k: partial(on_cores, 1, "convert", some, "-o", folder / f"out.{k}")
        for k in ("xlsx", "html")
    }
    seconds = median_seconds(jobs, 3)
    speeds |= {name: round(sum(map(len, sentences)) / taken) for name, taken in seconds.items()}
    pairs = ("two_cores", "one_core"), ("xlsx", "parse"), ("html", "parse")
    result = {"words": words, "words_per_second": speeds, "parents_share_under_dask": share}
    result["ratios"] = {f"{a}/{b}": round(speeds[a] / speeds[b], 2) for a, b in pairs}
    save_result("speed_cores", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
