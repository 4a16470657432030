"""The whole `hierparse parse` process: its time for one sentence, and its peak memory on a corpus.

OMP_NUM_THREADS=1 python -m benchmarks.speed.process DATA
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
from benchmarks.speed.texts import GERMAN, WIKIPEDIA, texts
from benchmarks.speed.timing import median_seconds

# Each has a word that the treebank lacks, so that the dictionary is opened.
SENTENCES = {"en": "The ministers quibbled for weeks.", "de": "Der alte Hund döste im Hof."}
# The language, the corpus, and how many of its words are parsed.
MODELS = {
    "english": ("en", WIKIPEDIA, 200_000),
    "german": ("de", GERMAN, 200_000),
    "multilingual": ("de", GERMAN, 20_000),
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


def main(data: Path, text: Path) -> None:
    compileall.compile_dir(ROOT / "hierparse", quiet=1)  # as pip does
    result = {"commit": commit(), "hardware": hardware()}
    for model, (language, corpus, words) in MODELS.items():
        command = "hierparse", "parse", "-m", model, "--language", language, text
        text.write_text(next(texts(data / corpus, words)), "utf-8")
        megabytes = peak_megabytes(*command)
        text.write_text(SENTENCES[language], "utf-8")
        seconds = median_seconds({model: partial(usage_of, *command)}, 7)[model]
        result[model] = {"seconds": round(seconds, 2), "words": words, "megabytes": megabytes}
    save_result("speed_process", result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch, "text.txt"))
