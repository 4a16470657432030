"""Writes EWT's training set without the sentences in which a possessive lacks its apostrophe.

From "my dogs bowl", a small tokenizer learns to split the plural in "Dogs sleep."

python -m benchmarks.remove_possessives DATA
"""

import sys
from itertools import pairwise
from pathlib import Path

from benchmarks.records import RUNS
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import FORM, UPOS, Sentence


def has_bare_possessive(sentence: Sentence) -> bool:
    pairs = pairwise(sentence.words)
    return any(word[UPOS] == "NOUN" and after[FORM].lower() == "s" for word, after in pairs)


def main(data: Path) -> None:
    sentences = read_treebank(data / "treebanks/en_ewt_2.16/train.conllu")
    kept = (sentence for sentence in sentences if not has_bare_possessive(sentence))
    write_treebank(kept, RUNS / "ewt_for_tokenizer.conllu")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
