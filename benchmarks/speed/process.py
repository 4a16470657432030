"""The whole `hierparse parse` process with the bundled model: its start-up and its peak memory.

python -m benchmarks.speed.process DATA
"""

import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.timing import median_seconds
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence


def usage_of(program: str, *arguments: object) -> resource.struct_rusage:
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage


def peak_megabytes(program: str, *arguments: object) -> int:
    return usage_of(program, *arguments).ru_maxrss // 1024  # kilobytes on Linux


def main(data: Path, folder: Path) -> None:
    one, many = folder / "one.conllu", folder / "many.conllu"
    write_treebank([Sentence.from_words(["Dogs", "bark", "."])], one)
    jobs = {
        "parse": partial(peak_megabytes, "hierparse", "parse", one),
        "allennlp_help": partial(peak_megabytes, "allennlp", "--help"),
    }
    jobs["parse"]()  # warms the caches
    seconds = {name: round(time, 2) for name, time in median_seconds(jobs, 3).items()}

    megabytes = {}
    for copies in (1, 10):
        train = data / "treebanks/en_ewt/train.conllu"
        write_treebank((s for _ in range(copies) for s in read_treebank(train)), many)
        megabytes[f"{copies}x_train"] = peak_megabytes("hierparse", "parse", many)
    result = {"seconds": seconds, "megabytes": megabytes}
    save_result("speed_process", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
