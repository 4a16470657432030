"""What an archive does besides running its network, against reading and writing alone.

    OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.host DATA

No GPU can make parsing faster than this. Needs benchmarks.speed.models.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.file_to_file import Part, System, from_words, ratios, words_per_second
from benchmarks.speed.models import LARGE
from hierparse import Parser
from hierparse.files.locations import BUNDLED_ARCHIVE
from hierparse.inference.archives import load_predictor
from hierparse.inference.model_file import Stage
from hierparse.treebank.conll import read_treebank, write_treebank


class HostClock:
    """The processor's time, less what the functions that it has wrapped took."""

    def __init__(self) -> None:
        self._left_out = 0.0

    def __call__(self) -> float:
        return time.process_time() - self._left_out

    def leaving_out(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            start = time.thread_time()
            result = function(*arguments)
            self._left_out += time.thread_time() - start
            return result

        return timed


def without_network(archive: Path, clock: HostClock) -> System:
    predictor = load_predictor(archive, cuda_device=-1)
    model, scorer = predictor.model, predictor.scorer
    model.score_words = clock.leaving_out(model.score_words)
    for layer in (model.text_field_embedder, model.relation_scorer):
        layer.forward = clock.leaving_out(layer.forward)
    return partial(from_words, Parser([Stage(scorer, 1, scorer.cpu_window_words)]))


def copy(part: Part, target: Path) -> None:
    write_treebank(read_treebank(part.conllu), target)


def main(data: Path) -> None:
    clock = HostClock()
    archives = {"large": LARGE, "bundled": BUNDLED_ARCHIVE}
    systems = {name: without_network(path, clock) for name, path in archives.items()}
    speeds = words_per_second(systems | {"copy": copy}, data, rounds=3, clock=clock)
    result = {"commit": commit(), "hardware": hardware(), "words_per_second": speeds}
    save_result("speed_host", result | {"ratios": ratios(speeds, *((n, "copy") for n in systems))})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
