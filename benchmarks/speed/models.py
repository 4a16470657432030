"""Trains briefly what the speed benchmarks time, and exports it.

python -m benchmarks.speed.models DATA
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.records import ROOT, RUNS
from hierparse.experiments.training import train_once
from hierparse.inference.archives import export_archive
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import sample_sentences

FOLDER = RUNS / "speed"
SUPAR = FOLDER / "supar/model"
LARGE, LARGE_EXPORT = FOLDER / "large/run/model.tar.gz", FOLDER / "large.hierparse"
COMPACT, COMPACT_EXPORT = FOLDER / "compact/run/model.tar.gz", FOLDER / "compact.hierparse"

EPOCHS, BATCH_WORDS = 2, 250
COMPACT_EPOCHS = 4


def train_compact(data: Path) -> None:
    treebank = data / "treebanks/en_ewt_2.16"
    train, dev = (list(read_treebank(treebank / f"{split}.conllu")) for split in ("train", "dev"))
    overrides = json.dumps({"trainer.num_epochs": COMPACT_EPOCHS})
    train_once(ROOT / "training_config/compact.jsonnet", train, dev, FOLDER / "compact", overrides)
    export_archive(COMPACT, COMPACT_EXPORT, int8=True)


def train_large(data: Path) -> None:
    """SuPar, and our parser at its size."""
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
    train_compact(Path(sys.argv[1]))
    train_large(Path(sys.argv[1]))
