"""Jackknifes a treebank for the parsers that read tags, and scores the tagger.

python -m benchmarks.jackknife DATA {hu,gum}
"""

import json
import os
import sys
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from benchmarks.rows import JACKKNIFES
from hierparse.evaluation.scores import evaluate
from hierparse.experiments.jackknife import jackknife
from hierparse.treebank.conll import read_treebank


def main(data: Path, name: str) -> None:
    row = JACKKNIFES[name]
    os.environ.update(row.environment(data))
    result = {"config": row.config, "treebank": row.treebank, "overrides": row.overrides}
    result |= {"commit": commit(), "hardware": hardware()}
    gold = {split: row.inputs(data) / f"{split}.conllu" for split in ("train", "dev", "test")}
    config, overrides = ROOT / "training_config" / row.config, json.dumps(row.overrides)
    tagged = jackknife(config, folder=RUNS / f"jackknife_{name}", overrides=overrides, **gold)
    train = list(read_treebank(gold["train"]))
    for split, path in gold.items():
        scores = evaluate(list(read_treebank(path)), list(read_treebank(tagged[split])), train)
        result[split] = {metric: round(scores[metric], 2) for metric in row.metrics}
        if split != "train":
            result[split] |= {
                key: {"UPOS": round(scores[key]["UPOS"], 2)} for key in ("known", "unknown")
            }
    save_result(f"jackknife_{name}", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
