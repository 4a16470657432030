"""Fine-tunes the compact_sequoia row on 100 sentences of fr_spoken, and scores it and others.

python -m benchmarks.fine_tuning DATA [alone]

With `alone`, it trains default.jsonnet on those sentences.
"""

import os
import sys
from pathlib import Path

from benchmarks.raw_text import score_from_words
from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from hierparse import Parser
from hierparse.experiments.training import train_once
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import hold_out, sample_sentences

FOLDER = RUNS / "fine_tuning"
SENTENCES = 100


def scores(archive: Path, data: Path) -> dict[str, dict[str, float]]:
    parser, tests = Parser.load(archive), data / "treebanks"
    return {
        name: score_from_words(parser, tests / name / "test.conllu", FOLDER)
        for name in ("fr_spoken", "fr_sequoia")
    }


def main(data: Path, is_alone: bool) -> None:
    original = RUNS / "compact_sequoia/model.tar.gz"
    os.environ["MODEL_PATH"] = str(original)
    spoken = list(read_treebank(data / "treebanks/fr_spoken/train.conllu"))
    train, dev = hold_out(sample_sentences(spoken, SENTENCES / len(spoken), seed=0))
    result: dict[str, object] = {"commit": commit(), "hardware": hardware()}
    name = "default" if is_alone else "finetune"
    archive = train_once(ROOT / f"training_config/{name}.jsonnet", train, dev, FOLDER / name)
    result[name] = scores(archive, data)
    if is_alone:
        save_result("fine_tuning_alone", result)
    else:
        save_result("fine_tuning", result | {"unchanged": scores(original, data)})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] == ["alone"])
