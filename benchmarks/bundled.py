"""Exports the compact_ewt run as the bundled model, and scores it from gold words and raw text.

python -m benchmarks.bundled DATA
"""

import sys
from pathlib import Path

from udtools import udeval

from benchmarks.records import RUNS, commit, save_result
from hierparse import Parser
from hierparse.inference.archives import export_archive
from hierparse.inference.stages import BUNDLED_MODEL
from hierparse.treebank.conll import read_treebank, write_treebank

RUN = RUNS / "compact_ewt"
METRICS = ("Tokens", "Words", "UPOS", "XPOS", "UFeats", "UAS", "LAS")


def score(model: Path, source: Path, gold: Path) -> dict[str, float]:
    predicted = RUN / "predicted.conllu"
    parser = Parser.load(model)
    write_treebank(parser.annotate(parser.read([source])), predicted)
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, predicted)))
    return {metric: round(100 * scores[metric].f1, 2) for metric in METRICS}


def main(data: Path) -> None:
    gold, text, full = data / "treebanks/en_ewt_2.16/test.conllu", RUN / "test.txt", RUN / "full"
    export_archive(RUN / "model.tar.gz", full)
    export_archive(RUN / "model.tar.gz", BUNDLED_MODEL, int8=True)
    lines = (sentence.to_token_list().metadata["text"] for sentence in read_treebank(gold))
    text.write_text("\n\n".join(lines), encoding="utf-8")
    result = {
        "commit": commit(),
        "megabytes": round(BUNDLED_MODEL.stat().st_size / 1e6, 1),
        "gold_words": score(BUNDLED_MODEL, gold, gold),
        "raw_text": score(BUNDLED_MODEL, text, gold),
        "gold_words_without_int8": score(full, gold, gold),
    }
    save_result("bundled", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
