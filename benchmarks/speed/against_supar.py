"""Our models against SuPar, on all cores or a GPU. Needs benchmarks.speed.models.

    python -m benchmarks.speed.against_supar DATA

SuPar runs without its tree decoder, which would be slow on a briefly trained model's scores.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import supar

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.file_to_file import Part, from_words, ratios, words_per_second
from benchmarks.speed.models import LARGE, LARGE_EXPORT, SUPAR
from hierparse import Parser


def with_supar(parser: Any, part: Part, target: Path) -> None:
    parser.predict(str(part.conllu), str(target), tree=False, proj=False, verbose=False)


def main(data: Path) -> None:
    ours = {"large_export": LARGE_EXPORT, "large_archive": LARGE}
    systems = {name: partial(from_words, Parser.load(path)) for name, path in ours.items()}
    systems["supar"] = partial(with_supar, supar.Parser.load(str(SUPAR)))
    speeds = words_per_second(systems, data, rounds=3)
    result = {"commit": commit(), "hardware": hardware(), "words_per_second": speeds}
    save_result("speed_supar", result | {"ratios": ratios(speeds, *((n, "supar") for n in ours))})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
