"""The bundled models against spaCy's medium pipelines without NER, from a text file to CoNLL-U.

OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.against_spacy DATA
"""

import itertools
import statistics
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language

from benchmarks.records import commit, hardware, kind_of_processor, save_result
from benchmarks.speed.texts import FICTION, FRENCH, GERMAN, SPANISH, WEB, WIKIPEDIA, texts
from benchmarks.speed.timing import median_seconds
from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank

ROUNDS = 5
# The text, our model, its language, and the words of a round.
ROWS = {
    "web": (WEB, "english", "en", 15_000),
    "fiction": (FICTION, "english", "en", 15_000),
    "wikipedia": (WIKIPEDIA, "english", "en", 15_000),
    "fr": (FRENCH, "french", "fr", 15_000),
    "de": (GERMAN, "german", "de", 15_000),
    "es": (SPANISH, "spanish", "es", 15_000),
    "multilingual": (GERMAN, "multilingual", "de", 3_000),
}


def with_hierparse(parser: Parser, source: Path, target: Path) -> None:
    write_treebank(parser.annotate(parser.read([source], "text")), target)


def with_spacy(pipeline: Language, source: Path, target: Path) -> None:
    documents = pipeline.pipe(source.read_text("utf-8").split("\n\n"))
    with target.open("w", encoding="utf-8") as stream:
        for sentence in (span for document in documents for span in document.sents):
            before = sentence.start - 1
            rows = (
                f"{w.i - before}\t{w.text}\t{w.lemma_}\t{w.pos_}\t{w.tag_}\t{w.morph}\t"
                f"{w.head.i - before}\t{w.dep_}\t_\t_\n"
                for w in sentence
            )
            stream.write("".join(rows) + "\n")


def speeds(rounds: Iterable[str], model: str, language: str, folder: Path) -> dict[str, float]:
    """Both are loaded anew, so that no cache has seen the text. The first round is not timed."""
    genre = "web" if language == "en" else "news"
    peer = spacy.load(f"{language}_core_{genre}_md", exclude=["ner"])
    source, target = folder / "in.txt", folder / "out.conllu"
    jobs = {
        "spacy": partial(with_spacy, peer, source, target),
        "ours": partial(with_hierparse, Parser.load(model, language=language), source, target),
    }
    found: dict[str, list[float]] = {name: [] for name in jobs}
    for text in itertools.islice(rounds, ROUNDS + 1):
        source.write_text(text, "utf-8")
        seconds, words = median_seconds(jobs, 1), sum(map(len, read_treebank(target)))
        for name, taken in seconds.items():
            found[name].append(words / taken)
    median = {name: round(statistics.median(its[1:])) for name, its in found.items()}
    return median | {"ratio": round(median["ours"] / median["spacy"], 2)}


def main(data: Path, folder: Path) -> None:
    result = {
        name: speeds(texts(data / path, words), model, language, folder)
        for name, (path, model, language, words) in ROWS.items()
    }
    about = {"commit": commit(), "hardware": hardware()}
    save_result(f"speed_spacy_{kind_of_processor()}", about | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
