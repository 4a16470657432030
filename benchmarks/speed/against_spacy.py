"""The bundled model against spaCy without NER.

OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.against_spacy DATA
"""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.file_to_file import from_text, from_words, ratios, words_per_second
from hierparse import Parser
from hierparse.treebank.conll import read_treebank


def spacy_from_words(pipeline: Language, source: Path, target: Path) -> None:
    documents = (Doc(pipeline.vocab, s.column("form")) for s in read_treebank(source))
    write((document[:] for document in pipeline.pipe(documents)), target)


def spacy_from_text(pipeline: Language, source: Path, target: Path) -> None:
    paragraphs = source.with_suffix(".txt").read_text(encoding="utf-8").split("\n\n")
    write((span for document in pipeline.pipe(paragraphs) for span in document.sents), target)


def write(sentences: Iterable[Span], target: Path) -> None:
    with target.open("w", encoding="utf-8") as stream:
        for sentence in sentences:
            before = sentence.start - 1
            rows = (
                f"{w.i - before}\t{w.text}\t{w.lemma_}\t{w.pos_}\t{w.tag_}\t{w.morph}\t"
                f"{w.head.i - before}\t{w.dep_}\t_\t_\n"
                for w in sentence
            )
            stream.write("".join(rows) + "\n")


def main(data: Path) -> None:
    ours, peer = Parser.load(), spacy.load("en_core_web_md", exclude=["ner"])
    systems = {
        "words": partial(from_words, ours),
        "spacy_words": partial(spacy_from_words, peer),
        "text": partial(from_text, ours),
        "spacy_text": partial(spacy_from_text, peer),
    }
    speeds = words_per_second(systems, data, rounds=7)
    result = {"commit": commit(), "hardware": hardware(), "words_per_second": speeds}
    found = ratios(speeds, ("words", "spacy_words"), ("text", "spacy_text"))
    save_result("speed_spacy", result | {"ratios": found})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
