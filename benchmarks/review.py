"""Plants mistakes on 1% of hu_szeged's training words, and counts those that `review` puts first.

python -m benchmarks.review DATA
"""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.records import RUNS, commit, hardware, save_result
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import tree_faults

FOLDER = RUNS / "review"
COLUMNS, SHARE = ("upos", "head", "deprel"), 0.01


def spoiled(sentence: Sentence, word: int, column: str, value: str) -> Sentence:
    values = sentence.column(column)
    return sentence.with_columns({column: [*values[:word], value, *values[word + 1 :]]})


def plant(sentences: list[Sentence], generator: random.Random) -> dict[tuple[int, int], str]:
    """A wrong label is that of another word, and a wrong head is any that leaves a tree."""
    words = [(k, word) for k, sentence in enumerate(sentences) for word in range(len(sentence))]
    planted: dict[tuple[int, int], str] = {}
    while len(planted) < round(SHARE * len(words)):
        (k, word), (other, its) = generator.sample(words, 2)
        sentence, column = sentences[k], COLUMNS[len(planted) % len(COLUMNS)]
        value = sentences[other].column(column)[its]
        if column == "head":
            value = str(generator.randint(1, len(sentence)))
        changed, old = spoiled(sentence, word, column, value), sentence.column(column)[word]
        is_sound = not any(tree_faults(changed)) and "root" not in (old, value)
        if value != old and is_sound and (k, word) not in planted:
            sentences[k], planted[k, word] = changed, column
    return planted


def main(data: Path) -> None:
    sentences = list(read_treebank(data / "treebanks/hu_szeged/train.conllu"))
    planted = plant(sentences, random.Random(0))
    write_treebank(sentences, path := FOLDER / "planted.conllu")
    written = list(read_treebank(path))
    by_line = {written[k].line_of(word): column for (k, word), column in planted.items()}
    command = [Path(sys.executable).with_name("hierparse"), "review", path, "--json"]
    output = subprocess.check_output([*command, "--keep", FOLDER / "folds"])
    first = json.loads(output)[: 2 * len(planted)]
    found = Counter(by_line[entry["line"]] for entry in first if entry["line"] in by_line)
    counts = {c: (found[c], total) for c, total in Counter(planted.values()).items()}
    counts["all"] = found.total(), len(planted)
    result = {c: {"found": n, "planted": total} for c, (n, total) in counts.items()}
    save_result("review", {"commit": commit(), "hardware": hardware(), **result})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
