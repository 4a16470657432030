"""Makes the bundled multilingual model, and scores it on every test set.

    python -m benchmarks.languages DATA gather train tokenizers bundle score hungarian

Each step may be run alone. `train`, `tokenizers` and `score` go on where they were stopped.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.languages import RUN, TOKENIZERS, TREEBANKS
from benchmarks.languages.bundling import bundle
from benchmarks.languages.scoring import hungarian, score
from benchmarks.languages.tokenizers import train_tokenizers
from benchmarks.languages.treebanks import gather_treebanks
from benchmarks.records import ROOT

# Later steps make these, and only for the treebanks that the bundle keeps.
_LEFT_FOR_LATER = dict.fromkeys(["trainer.tokenizer", "trainer.calibration", "trainer.agreement"])


def train(data: Path) -> None:
    paths = {f"{part.upper()}_PATH": f"{TREEBANKS}/*/{part}*.conllu" for part in ("train", "dev")}
    command = [Path(sys.executable).with_name("allennlp"), "train", "-s", RUN]
    command += [
        ROOT / "training_config/multilingual_gpu.jsonnet",
        "-o",
        json.dumps(_LEFT_FOR_LATER),
    ]
    command += ["--recover" if any(RUN.glob("training_state_*.th")) else "--force"]
    if not (RUN / "model.tar.gz").exists():
        subprocess.run(command, env=os.environ | paths | {"TRANSFORMER": ""}, check=True)


def tokenizers(data: Path) -> None:
    train_tokenizers(TREEBANKS, data / "segmented", TOKENIZERS, os.cpu_count() or 1)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (train, tokenizers, bundle, score, hungarian)}
    for name in sys.argv[2:]:
        (steps | {"gather": gather_treebanks})[name](Path(sys.argv[1]))
