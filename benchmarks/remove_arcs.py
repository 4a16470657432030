"""Writes hu_szeged's training set without the head and relation of a random half of its words.

python -m benchmarks.remove_arcs DATA
"""

import random
import sys
from pathlib import Path

from benchmarks.records import RUNS
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence


def main(data: Path) -> None:
    sentences = list(read_treebank(data / "treebanks/hu_szeged/train.conllu"))
    heads, relations = ([s.column(name) for s in sentences] for name in ("head", "deprel"))
    words = [(k, word) for k, sentence in enumerate(sentences) for word in range(len(sentence))]
    for k, word in random.Random(0).sample(words, len(words) // 2):
        heads[k][word] = relations[k][word] = BLANK
    columns = ({"head": h, "deprel": r} for h, r in zip(heads, relations, strict=True))
    write_treebank(map(Sentence.with_columns, sentences, columns), RUNS / "half_arcs.conllu")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
