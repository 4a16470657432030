"""Words a second from file to file, with every model loaded. Needs benchmarks.speed.models.

python -m benchmarks.speed.parsing DATA
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import supar
from spacy.tokens import Doc

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.models import FOLDER, OURS, SUPAR
from benchmarks.speed.timing import median_seconds
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank, write_treebank

ROUNDS = 3
RATIOS = [("archive", "supar"), ("bundled", "supar"), ("bundled", "spacy")]


def with_hierparse(parser: Parser, source: Path, target: Path) -> None:
    write_treebank(parser.annotate(read_treebank(source)), target)


def with_supar(parser: Any, source: Path, target: Path) -> None:
    parser.predict(str(source), str(target), tree=True, proj=False, verbose=False)


def with_spacy(pipeline: Any, source: Path, target: Path) -> None:
    """Its tagger and parser alone, on our reader and writer."""
    sentences = list(read_treebank(source))
    documents = pipeline.pipe(Doc(pipeline.vocab, s.column("form")) for s in sentences)
    columns = (
        {
            "xpos": [token.tag_ for token in document],
            "head": [str(0 if token.head == token else token.head.i + 1) for token in document],
            "deprel": [token.dep_ for token in document],
        }
        for document in documents
    )
    write_treebank((s.with_columns(c) for s, c in zip(sentences, columns, strict=True)), target)


def speeds(systems: dict[str, Callable[[Path, Path], None]], source: Path) -> dict[str, int]:
    jobs = {name: partial(run, source, FOLDER / f"{name}.out") for name, run in systems.items()}
    words = sum(map(len, read_treebank(source)))
    return {name: round(words / time) for name, time in median_seconds(jobs, ROUNDS).items()}


def main(data: Path) -> None:
    test = data / "treebanks/en_ewt/test.conllu"
    unused = ["ner", "lemmatizer", "attribute_ruler"]
    systems = {
        "supar": partial(with_supar, supar.Parser.load(str(SUPAR))),
        "archive": partial(with_hierparse, Parser.load(OURS)),
        "spacy": partial(with_spacy, spacy.load("en_core_web_md", exclude=unused)),
        "bundled": partial(with_hierparse, Parser.load()),
    }
    found = speeds(systems, test)
    gold = list(read_treebank(test))
    briefly_trained = {
        name: round(evaluate(gold, list(read_treebank(FOLDER / f"{name}.out")))["LAS"], 1)
        for name in ("supar", "archive")
    }
    ratios = {f"{ours}/{peer}": round(found[ours] / found[peer], 1) for ours, peer in RATIOS}
    result = {"words_per_second": found, "ratios": ratios, "LAS": briefly_trained}
    save_result("speed_parsing", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
