"""Jackknifes hu_szeged with the ELMo tagger, and scores that tagger.

python -m benchmarks.jackknife DATA
"""

import json
import os
import sys
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from benchmarks.rows import SUPPLIED_ELMO, TAGGER, VECTORS, Row
from hierparse.evaluation.scores import evaluate
from hierparse.experiments.jackknife import jackknife
from hierparse.treebank.conll import read_treebank


def main(data: Path) -> None:
    row = Row("liu2019/tagger_elmo.jsonnet", variables=VECTORS | SUPPLIED_ELMO, overrides=TAGGER)
    os.environ.update(row.environment(data))
    result = {"config": row.config, "treebank": row.treebank, "overrides": row.overrides}
    result |= {"commit": commit(), "hardware": hardware()}
    gold = {split: row.inputs(data) / f"{split}.conllu" for split in ("train", "dev", "test")}
    config, overrides = ROOT / "training_config" / row.config, json.dumps(row.overrides)
    tagged = jackknife(config, folder=RUNS / "jackknife", overrides=overrides, **gold)
    train = list(read_treebank(gold["train"]))
    for split, path in gold.items():
        scores = evaluate(list(read_treebank(path)), list(read_treebank(tagged[split])), train)
        result[split] = {"UPOS": round(scores["UPOS"], 2)}
        if split != "train":
            result[split] |= {
                key: {"UPOS": round(scores[key]["UPOS"], 2)} for key in ("known", "unknown")
            }
    save_result("liu_tagger_elmo", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
