"""Lets the teacher parse raw text, for the bundled English model.

    python -m benchmarks.silver DATA

It writes runs/silver_ewt/ in parts. A killed run goes on, and several can share the work.
"""

import random
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from transformers import AutoTokenizer

from benchmarks.fiction import FICTION, HELD_OUT_LINES
from benchmarks.records import RUNS
from benchmarks.rows import ROWS
from hierparse import Parser, files
from hierparse.text.typography import plain
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import Sentence

Words = tuple[str, ...]

TEACHER = "teacher_ewt"
PART_SENTENCES, MOST_SENTENCES = 2_500, 30_000


def english(data: Path, teacher: Parser) -> list[Words]:
    """Each distinct sentence, as the teacher's tokenizer splits the text."""
    modern = [line for _, line in files.read_lines(data / "raw/en_open.txt.xz")]
    fiction = [line for _, line in files.read_lines(data / FICTION)][:-HELD_OUT_LINES]
    # A quarter is about as much as there is of fiction.
    paragraphs = random.Random(0).sample(modern, len(modern) // 4) + fiction
    return list(dict.fromkeys(_words(s) for text in teacher.split_texts(paragraphs) for s in text))


def _words(sentence: Sentence) -> Words:
    return tuple(map(plain, sentence.column("form")))


def parse_part(teacher: Parser, sentences: list[Words], encoder: str) -> list[Sentence]:
    """In order of their pieces, which spares the encoder most padding."""
    pieces = AutoTokenizer.from_pretrained(encoder)([" ".join(words) for words in sentences])
    lengths = dict(zip(sentences, map(len, pieces["input_ids"]), strict=True))
    ordered = sorted(sentences, key=lambda words: (lengths[words], len(words)))
    return list(teacher.annotate(map(Sentence.from_words, ordered)))


def main(data: Path) -> None:
    teacher, folder = Parser.load(RUNS / TEACHER / "model.tar.gz"), RUNS / "silver_ewt"
    encoder = ROWS[TEACHER].variables["TRANSFORMER"]
    sentences = english(data, teacher)
    random.Random(0).shuffle(sentences)
    del sentences[MOST_SENTENCES:]
    print(f"{len(sentences)} sentences, {sum(map(len, sentences))} words", flush=True)
    folder.mkdir(exist_ok=True)
    for start in range(0, len(sentences), PART_SENTENCES):
        path = folder / f"{start:07}.conllu"
        try:
            with FileLock(path.with_suffix(".lock"), timeout=0):
                if not path.exists():
                    part = sentences[start : start + PART_SENTENCES]
                    write_treebank(parse_part(teacher, part, encoder), path)
        except Timeout:
            continue


if __name__ == "__main__":
    main(Path(sys.argv[1]))
