"""Fine-tunes the text_sequoia row on 100 sentences of fr_spoken, and scores it beside the others.

python -m benchmarks.fine_tuning DATA
"""

import os
import sys
from pathlib import Path

from udtools import udeval

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from hierparse import Parser
from hierparse.experiments.training import train_once
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sampling import hold_out, sample_sentences

FOLDER = RUNS / "fine_tuning"
SENTENCES = 100


def scores(archive: Path, data: Path) -> dict[str, dict[str, float]]:
    parser, predicted, found = Parser.load(archive), FOLDER / "predicted.conllu", {}
    for treebank in ("fr_spoken", "fr_sequoia"):
        gold = data / "treebanks" / treebank / "test.conllu"
        write_treebank(parser.annotate(read_treebank(gold)), predicted)
        result = udeval.evaluate(*(udeval.load_conllu_file(str(p)) for p in (gold, predicted)))
        found[treebank] = {m: round(100 * result[m].f1, 2) for m in ("UPOS", "UFeats", "LAS")}
    return found


def main(data: Path) -> None:
    original = RUNS / "text_sequoia/model.tar.gz"
    os.environ["MODEL_PATH"] = str(original)
    spoken = list(read_treebank(data / "treebanks/fr_spoken/train.conllu"))
    train, dev = hold_out(sample_sentences(spoken, SENTENCES / len(spoken), seed=0))
    result: dict[str, object] = {"commit": commit(), "hardware": hardware()}
    for name in ("finetune", "default"):
        archive = train_once(ROOT / f"training_config/{name}.jsonnet", train, dev, FOLDER / name)
        result[name] = scores(archive, data)
    save_result("fine_tuning", result | {"unchanged": scores(original, data)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
