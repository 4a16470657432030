"""Splits the Hungarian raw text for the biLMs, and trains the fastText vectors of Table 5 on it.

python -m benchmarks.prepare_raw_text DATA
"""

import itertools
import sys
from pathlib import Path

from gensim.models import fasttext

from benchmarks.records import RUNS
from hierparse import files

HELD_OUT_SENTENCES = 2_000


def main(data: Path) -> None:
    lines = (line + "\n" for _, line in files.read_lines(data / "raw/hu.txt.xz"))
    with files.open_output(RUNS / "raw/dev.txt") as stream:
        stream.writelines(itertools.islice(lines, HELD_OUT_SENTENCES))
    with files.open_output(RUNS / "raw/train.txt") as stream:
        stream.writelines(lines)
    model = fasttext.FastText(
        corpus_file=str(RUNS / "raw/train.txt"),
        vector_size=100,
        sg=1,
        epochs=2,
        bucket=200_000,
        workers=1,
    )
    fasttext.save_facebook_model(model, str(RUNS / "raw/fasttext.bin"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
