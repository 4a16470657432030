"""Lets a teacher parse raw text, for the distilled rows.

    python -m benchmarks.silver DATA {ewt,hu}

It writes runs/silver_NAME/ in parts. A killed run goes on, and several can share the work.
"""

import math
import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout
from transformers import AutoTokenizer

from benchmarks.fiction import FICTION, HELD_OUT_LINES
from benchmarks.records import RUNS
from benchmarks.rows import ROWS
from hierparse import Parser, files
from hierparse.tokenization.typography import plain
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence

Words = tuple[str, ...]

TEACHERS = {"ewt": "teacher_ewt", "hu": "transformer_hu"}
PART_SENTENCES = 2_500
MOST_SENTENCES, HUNGARIAN_SENTENCES = 30_000, 15_000


def english(data: Path, teacher: Parser) -> list[Words]:
    """Each distinct sentence, as the teacher's tokenizer splits the text."""
    modern = [line for _, line in files.read_lines(data / "raw/en_open.txt.xz")]
    fiction = [line for _, line in files.read_lines(data / FICTION)][:-HELD_OUT_LINES]
    # A quarter is about as much as there is of fiction.
    paragraphs = random.Random(0).sample(modern, len(modern) // 4) + fiction
    return list(dict.fromkeys(_words(s) for text in teacher.split_texts(paragraphs) for s in text))


def hungarian(data: Path, teacher: Parser) -> list[Words]:
    """The sentences most like the training set, which is news. Most of the text is old novels."""
    raw = [_words(sentence) for sentence in teacher.read([data / "raw/hu.txt.xz"], "tokens")]
    train = read_treebank(data / "treebanks/hu_szeged/train.conllu")
    in_train, in_raw = _log_frequency(list(map(_words, train))), _log_frequency(raw)

    def likeness(words: Words) -> float:
        return sum(in_train(word) - in_raw(word) for word in words) / math.sqrt(len(words))

    return sorted(raw, key=likeness)[-HUNGARIAN_SENTENCES:]


def _words(sentence: Sentence) -> Words:
    return tuple(map(plain, sentence.column("form")))


def _log_frequency(sentences: list[Words]) -> Callable[[str], float]:
    """Of a word's first letters, which stand for its stem."""
    counts = Counter(word[:5].lower() for words in sentences for word in words)
    total = counts.total()
    return lambda word: math.log(counts[word[:5].lower()] / total + 1e-4)


def parse_part(teacher: Parser, sentences: list[Words], encoder: str) -> list[Sentence]:
    """In order of their pieces, which spares the encoder most padding."""
    pieces = AutoTokenizer.from_pretrained(encoder)([" ".join(words) for words in sentences])
    lengths = dict(zip(sentences, map(len, pieces["input_ids"]), strict=True))
    ordered = sorted(sentences, key=lambda words: (lengths[words], len(words)))
    return list(teacher.annotate(map(Sentence.from_words, ordered)))


def main(data: Path, name: str) -> None:
    teacher, folder = Parser.load(RUNS / TEACHERS[name] / "model.tar.gz"), RUNS / f"silver_{name}"
    encoder = ROWS[TEACHERS[name]].variables["TRANSFORMER"]
    sentences = {"ewt": english, "hu": hungarian}[name](data, teacher)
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
    main(Path(sys.argv[1]), sys.argv[2])
