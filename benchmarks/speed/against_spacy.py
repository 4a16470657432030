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
from benchmarks.speed.file_to_file import (
    Part,
    System,
    from_text,
    from_words,
    median_of_three,
    ratios,
    words_per_second,
)
from hierparse import Parser
from hierparse.treebank.conll import read_treebank


def spacy_parse(pipeline: Language, sentences: Iterable[list[str]]) -> Iterable[Doc]:
    return pipeline.pipe(Doc(pipeline.vocab, words) for words in sentences)


def spacy_from_words(pipeline: Language, part: Part, target: Path) -> None:
    sentences = (sentence.column("form") for sentence in read_treebank(part.conllu))
    write((document[:] for document in spacy_parse(pipeline, sentences)), target)


def spacy_from_text(pipeline: Language, part: Part, target: Path) -> None:
    paragraphs = part.txt.read_text(encoding="utf-8").split("\n\n")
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


def measure(data: Path) -> dict[str, int]:
    # Each row has a model of its own, or it would find the words of a round in the caches.
    load_spacy = partial(spacy.load, "en_core_web_md", exclude=["ner"])
    ours, ours_for_text = Parser.load(), Parser.load()
    peer, peer_for_text = load_spacy(), load_spacy()
    systems: dict[str, System] = {
        "parse": lambda part, _: ours.parse(part.words),
        "spacy_parse": lambda part, _: list(spacy_parse(peer, part.words)),
        "parse_text": lambda part, _: ours_for_text.parse_text(part.text),
        "spacy_parse_text": lambda part, _: list(peer_for_text.pipe(part.text.split("\n\n"))),
        "words": partial(from_words, Parser.load()),
        "spacy_words": partial(spacy_from_words, load_spacy()),
        "text": partial(from_text, Parser.load()),
        "spacy_text": partial(spacy_from_text, load_spacy()),
    }
    return words_per_second(systems, data, rounds=7)


def main(data: Path) -> None:
    speeds = median_of_three(partial(measure, data))
    result = {"commit": commit(), "hardware": hardware(), "words_per_second": speeds}
    pairs = ((name, f"spacy_{name}") for name in speeds if not name.startswith("spacy"))
    save_result("speed_spacy", result | {"ratios": ratios(speeds, *pairs)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
