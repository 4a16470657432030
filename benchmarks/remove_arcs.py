"""Writes hu_szeged's training set without the head and relation of a random half of its words.

python -m benchmarks.remove_arcs DATA
"""

import random
import sys
from pathlib import Path

from benchmarks.records import RUNS
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import BLANK, DEPREL, HEAD


def main(data: Path) -> None:
    sentences = list(read_treebank(data / "treebanks/hu_szeged/train.conllu"))
    words = [word for sentence in sentences for word in sentence.words]
    for word in random.Random(0).sample(words, len(words) // 2):
        word[HEAD] = word[DEPREL] = BLANK
    write_treebank(sentences, RUNS / "half_arcs.conllu")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
