"""This checkout against another: the multilingual model's speed and start-up, and training.

OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.against_release DATA OTHER_CHECKOUT
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.records import ROOT, hardware, training_seconds
from benchmarks.rows import Row
from benchmarks.speed.timing import seconds_of

BIN = Path(sys.executable).parent
# It runs in either checkout, and so uses only documented names.
_PARSING = """
import sys, time
from hierparse import Parser
parser, seconds = Parser.load("multilingual"), 0
for language in "de", "fi", "fr", "ru", "tr", "zh":
    test = f"{sys.argv[1]}/languages/{language}/test.conllu.xz"
    sentences = list(parser.read([test], language=language))
    list(parser.annotate(sentences[-5:]))  # opens the language's dictionary
    start = time.process_time()
    list(parser.annotate(sentences[:150]))
    seconds += time.process_time() - start
print(seconds)
"""


def run_in(checkout: Path, *command: Any, **options: Any) -> bytes:
    variables = os.environ | {"PYTHONPATH": str(checkout)}
    return bytes(subprocess.check_output(command, cwd=checkout, env=variables, **options))


def parsing_seconds(data: Path, checkout: Path) -> float:
    return float(run_in(checkout, sys.executable, "-c", _PARSING, data))


def start_up_seconds(checkout: Path) -> float:
    command = BIN / "hierparse", "parse", "-m", "multilingual", "--language", "de"
    job = partial(run_in, checkout, *command, input="Der alte Hund döste im Hof.".encode())
    return seconds_of(job)[0]


def epoch_seconds(data: Path, checkout: Path) -> float:
    """The second epoch of compact.jsonnet on fr_sequoia, since the first also scores dev."""
    row = Row("compact.jsonnet", "fr_sequoia")
    variables = os.environ | row.environment(data) | {"PYTHONPATH": str(checkout)}
    with tempfile.TemporaryDirectory() as run:
        command = [BIN / "allennlp", "train", f"training_config/{row.config}", "-s", run]
        metrics = [Path(run, f"metrics_epoch_{epoch}.json") for epoch in (0, 1)]
        with subprocess.Popen(command, cwd=checkout, env=variables) as job:
            while job.poll() is None and not (metrics[1].exists() and metrics[1].stat().st_size):
                time.sleep(0.5)
            job.terminate()
        first, second = (training_seconds(json.loads(path.read_text())) for path in metrics)
    return second - first


def compared(measure: Callable[[Path], float], other: Path, rounds: int) -> dict[str, float]:
    turns = [(measure(ROOT), measure(other)) for _ in range(rounds)]
    ours, its = (round(statistics.median(times), 2) for times in zip(*turns, strict=True))
    return {"seconds": ours, "seconds_of_other": its, "ratio": round(its / ours, 2)}


def main(data: Path, other: Path) -> None:
    for checkout in ROOT, other:
        compileall.compile_dir(checkout / "hierparse", quiet=1)  # as pip does
    result = {
        "multilingual": compared(partial(parsing_seconds, data), other, 3),
        "start_up": compared(start_up_seconds, other, 5),
        "training": compared(partial(epoch_seconds, data), other, 1),
    }
    print(hardware(), json.dumps(result, indent=1), sep="\n")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
