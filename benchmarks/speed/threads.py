"""The bundled model from file to file, on one thread and on more.

python -m benchmarks.speed.threads DATA
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.file_to_file import (
    Part,
    System,
    from_text,
    from_words,
    median_of_three,
    ratios,
    words_per_second,
)
from hierparse import Parser


def on_cores(cores: list[int], parse: Callable[[Parser, Part, Path], None]) -> System:
    """The threads that it starts inherit these cores, and there is one for each."""
    os.sched_setaffinity(0, cores)
    parser = Parser.load()

    def system(part: Part, target: Path) -> None:
        os.sched_setaffinity(0, cores)
        parse(parser, part, target)

    return system


def main(data: Path) -> None:
    os.environ.pop("OMP_NUM_THREADS", None)
    cores, result = sorted(os.sched_getaffinity(0)), {"commit": commit(), "hardware": hardware()}
    counts = [count for count in (1, 2, 4, 6) if count <= len(cores)]
    ways = {"words": from_words, "text": from_text}

    def measure() -> dict[str, int]:
        systems = {f"{way}_{n}": on_cores(cores[:n], ways[way]) for way in ways for n in counts}
        return words_per_second(systems, data, rounds=3)

    speeds = median_of_three(measure)
    pairs = ((f"{way}_{count}", f"{way}_1") for way in ways for count in counts[1:])
    measured = {"words_per_second": speeds, "ratios": ratios(speeds, *pairs)}
    save_result("speed_threads", {**result, **measured})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
