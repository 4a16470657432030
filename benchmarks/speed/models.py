"""Trains SuPar briefly, and our parser at its size, for the speed benchmarks.

python -m benchmarks.speed.models DATA
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.records import RUNS
from hierparse.experiments.training import train_once
from hierparse.inference.archives import export_archive
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import sample_sentences

FOLDER = RUNS / "speed"
SUPAR = FOLDER / "supar/model"
LARGE, LARGE_EXPORT = FOLDER / "large/run/model.tar.gz", FOLDER / "large.hierparse"

EPOCHS, BATCH_WORDS = 2, 250


def main(data: Path) -> None:
    sentences = list(read_treebank(data / "treebanks/en_ewt/train.conllu"))
    train, dev = sample_sentences(sentences, 0.08, seed=0), sentences[:20]
    sampler = {"type": "hierparse_cost", "max_words": BATCH_WORDS}
    overrides = json.dumps({"trainer.num_epochs": EPOCHS, "data_loader.batch_sampler": sampler})
    config = Path(__file__).with_name("supar_size.jsonnet")
    train_once(config, train, dev, FOLDER / "large", overrides)
    export_archive(LARGE, LARGE_EXPORT, int8=True)

    SUPAR.parent.mkdir(exist_ok=True)
    settings = SUPAR.with_name("settings.ini")
    settings.write_text(
        "[Optimizer]\nlr = 2e-3\nmu = 0.9\nnu = 0.9\neps = 1e-12\nweight_decay = 0\n"
        f"decay = 0.75\ndecay_steps = 5000\nepochs = {EPOCHS}\nbatch_size = {BATCH_WORDS}\n"
    )
    command = [sys.executable, "-m", "supar.cmds.biaffine_dep", "train", "--build", "-t", "1"]
    command += ["-p", SUPAR, "-c", settings, "-f", "char", "--embed", ""]
    for option, split in {"--train": "train", "--dev": "dev", "--test": "dev"}.items():
        command += [option, FOLDER / f"large/{split}.conllu"]
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
