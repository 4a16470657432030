"""Fine-tunes the bundled English model on a few sentences of its dev set, and scores it on test.

python -m benchmarks.little_data DATA
"""

import os
import statistics
import sys
from pathlib import Path

from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from hierparse import Parser
from hierparse.experiments.training import train_once
from hierparse.languages.catalogue import MODELS
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import hold_out, sample_sentences

FOLDER = RUNS / "little_data"


def scores(archive: Path, test: Path) -> dict[str, float]:
    parser, gold = Parser.load(archive), list(read_treebank(test))
    parsed = list(parser.annotate(gold, confidence=True))
    is_right = [
        a == b
        for pair in zip(gold, parsed, strict=True)
        for a, b in zip(
            *(zip(s.column("head"), s.column("deprel"), strict=True) for s in pair), strict=True
        )
    ]
    return {
        "LAS": score_from_words(parser, test, FOLDER)["LAS"],
        "Words": score_from_text(parser, test, FOLDER)["Words"],
        "confidence": round(100 * statistics.mean(c for s in parsed for c in s.confidences), 2),
        "accuracy": round(100 * statistics.mean(is_right), 2),
    }


def main(data: Path) -> None:
    os.environ["MODEL_PATH"] = "english"
    treebank = data / "treebanks/en_ewt_2.16"
    pool, test = list(read_treebank(treebank / "dev.conllu")), treebank / "test.conllu"
    result: dict[str, object] = {"commit": commit(), "hardware": hardware()}
    for count in (5, 30):
        train, dev = hold_out(sample_sentences(pool, count / len(pool), seed=0))
        config, folder = ROOT / "training_config/finetune.jsonnet", FOLDER / str(count)
        result[str(count)] = scores(train_once(config, train, dev, folder), test)
    save_result("little_data", result | {"0": scores(MODELS["english"].archive, test)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
