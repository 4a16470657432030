"""The whole `hierparse parse` process with the bundled model: its start-up and its peak memory.

python -m benchmarks.speed.process DATA OTHER_CHECKOUT
"""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.records import ROOT, commit, hardware, save_result
from benchmarks.speed.timing import median_seconds
from hierparse.treebank.conll import read_treebank, write_treebank

# A word that the treebank lacks has the dictionary opened.
SENTENCES = {
    "known": "The ministers argued about the agreement for three weeks.",
    "new": "The ministers quibbled about the agreement for three weeks.",
}


def usage_of(program: str, *arguments: object) -> resource.struct_rusage:
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage


def peak_megabytes(program: str, *arguments: object) -> int:
    """A child's peak starts from its parent's, so a bare Python stands between the two."""
    script = (
        "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-Sc", script, Path(sys.executable).with_name(program)]
    return int(subprocess.check_output([*command, *map(str, arguments)])) // 1024  # from kilobytes


def start_up_seconds(checkouts: dict[str, Path], folder: Path) -> dict[str, float]:
    jobs = {}
    for name, checkout in checkouts.items():
        compileall.compile_dir(checkout / "hierparse", quiet=1)  # as pip does
        for kind, sentence in SENTENCES.items():
            (path := folder / f"{kind}.txt").write_text(sentence)
            command = [Path(sys.executable).with_name("hierparse"), "parse", path]
            variables = os.environ | {"PYTHONPATH": str(checkout)}
            run = partial(subprocess.run, command, env=variables, capture_output=True, check=True)
            run()  # warms the caches
            jobs[f"{kind}_{name}"] = run
    return {name: round(time, 2) for name, time in median_seconds(jobs, 7).items()}


def main(data: Path, other: Path, folder: Path) -> None:
    seconds = start_up_seconds({"this": ROOT, "other": other.resolve()}, folder)
    many = folder / "many.conllu"
    megabytes = {}
    for copies in (1, 10):
        train = data / "treebanks/en_ewt/train.conllu"
        write_treebank((s for _ in range(copies) for s in read_treebank(train)), many)
        megabytes[f"{copies}x_train"] = peak_megabytes("hierparse", "parse", many)
    result = {"seconds": seconds, "megabytes": megabytes}
    save_result("speed_process", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
