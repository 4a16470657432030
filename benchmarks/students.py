"""Makes the bundled small models with `hierparse distill`, and scores them.

    python -m benchmarks.students DATA distill bundle -- de fr

It needs `python -m benchmarks.languages DATA gather`. `distill` goes on where it was stopped.
"""

import csv
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.languages import TREEBANKS
from benchmarks.records import RESULTS, RUNS, commit, hardware, save_result
from hierparse import distill as make_student
from hierparse import files

FOLDER = RUNS / "students"
# The minutes are never used up, so the teacher annotates all text and the epochs end the run.
MINUTES, EPOCHS = 600, 8


def distill(data: Path, language: str) -> None:
    text, treebank = FOLDER / f"{language}.txt", TREEBANKS / language
    with files.open_output(text) as stream:
        for _, line in files.read_lines(data / f"raw/languages/{language}.txt.xz"):
            print(line, end="\n\n", file=stream)
    # The teacher has no XPOS, and these treebanks are too small to teach it alone.
    overrides = {"trainer.num_epochs": EPOCHS, "model.tagger.columns": ["upos", "feats", "lemma"]}
    comparison = make_student(
        text,
        FOLDER / f"{language}.hierparse",
        language,
        treebank=treebank / "train.conllu",
        dev=treebank / "dev.conllu",
        minutes=MINUTES,
        overrides=json.dumps(overrides),
        work_dir=FOLDER / language,
    )
    made = {"commit": commit(), "hardware": hardware(), **asdict(comparison)}
    (FOLDER / f"{language}.json").write_text(json.dumps(made))
    print(comparison)


if __name__ == "__main__":
    data, *rest = sys.argv[1:]
    for language in rest[rest.index("--") + 1 :]:
        for step in rest[: rest.index("--")]:
            {"distill": distill}[step](Path(data), language)
