"""A Hungarian student from a million words and no treebank, against its teacher.

python -m benchmarks.distilling DATA MINUTES
"""

import sys
import time
from dataclasses import asdict
from pathlib import Path

from benchmarks.raw_text import score_from_words
from benchmarks.records import RUNS, commit, hardware, save_result
from hierparse import Parser, distill, files
from hierparse.treebank.streams import in_batches

WORDS = 1_000_000
FOLDER = RUNS / "distilling"


def main(data: Path, minutes: float) -> None:
    text, student = FOLDER / "hu.txt", FOLDER / "hu.hierparse"
    lines = (line for _, line in files.read_lines(data / "raw/hu.txt.xz"))
    with files.open_output(text) as stream:
        print(
            *next(in_batches(lines, lambda line: len(line.split()), WORDS)), sep="\n", file=stream
        )
    start = time.monotonic()
    comparison = distill(text, student, "hu", minutes=minutes, input_format="tokens")
    result = {"budget": minutes, "minutes": round((time.monotonic() - start) / 60, 1)}
    result |= {"commit": commit(), "hardware": hardware(), **asdict(comparison)}
    result["megabytes"] = round(student.stat().st_size / 1e6, 1)
    for name, model in {"teacher": "multilingual", "student": student}.items():
        parser = Parser.load(model, language="hu")
        result[name] = score_from_words(parser, data / "treebanks/hu_szeged/test.conllu", FOLDER)
    save_result("distilling", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
