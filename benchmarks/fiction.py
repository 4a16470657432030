"""Counts the bundled model's faults on fiction, which has no annotation to score against.

    python -m benchmarks.fiction DATA

It needs Debian's wamerican-large and wbritish-large.
"""

import re
import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from benchmarks.records import RUNS, commit, save_result
from benchmarks.speed.texts import FICTION
from hierparse import Parser, files
from hierparse.text.typography import plain
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import DEPREL, FORM, LEMMA, Sentence

HELD_OUT_LINES = 2_000
WORD_LISTS = [Path(f"/usr/share/dict/{kind}-english-large") for kind in ("american", "british")]
STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_SAID = "(?:said|asked|cried|answered|replied|exclaimed|demanded|inquired|called|added)"
# The speaker and a verb of saying, in either order, after a closing quote.
SPEECH_TAG = re.compile(rf"(?<=[,?!]” )(?:{_SAID}|(?:he|she|they|I|[A-Z]\w+) {_SAID})\b")


def strange_lemmas(sentences: Sequence[Sentence]) -> tuple[list[str], int]:
    """Of the words that the lists have: the lemmas that they lack, and the number of words."""
    listed = {word for path in WORD_LISTS for word in path.read_text("utf-8").lower().split()}
    words = [(plain(w[FORM]).lower(), w[LEMMA].lower()) for s in sentences for w in s.words]
    lemmas = [lemma for form, lemma in words if form in listed]
    return [lemma for lemma in lemmas if lemma not in listed], len(lemmas)


def cut_off_speech_tags(texts: Sequence[str], parsed: Sequence[list[Sentence]]) -> tuple[int, int]:
    cut = total = 0
    for text, sentences in zip(texts, parsed, strict=True):
        tags = {match.start() for match in SPEECH_TAG.finditer(text)}
        cut += sum(second.offsets[0][0] in tags for _, second in pairwise(sentences))
        total += len(tags)
    return cut, total


def validation_errors(sentences: Sequence[Sentence]) -> int:
    write_treebank(sentences, path := RUNS / "fiction.conllu")
    command = [str(Path(sys.executable).with_name("udvalidate")), "--level", "5", "--lang", "en"]
    report = subprocess.run([*command, "--max-err", "0", str(path)], capture_output=True, text=True)
    verdict = re.search(r"PASSED|FAILED \*+ with (\d+) errors", report.stdout + report.stderr)
    assert verdict, report.stderr
    return int(verdict[1] or 0)


def annotation(sentence: Sentence) -> tuple[object, ...]:
    return tuple(sentence.offsets), tuple(tuple(w[LEMMA : DEPREL + 1]) for w in sentence.words)


def main(data: Path) -> None:
    texts = [line.strip() for _, line in files.read_lines(data / FICTION)][-HELD_OUT_LINES:]
    parser = Parser.load()

    def parsed(texts: Sequence[str]) -> list[list[Sentence]]:
        return [list(parser.annotate(text)) for text in parser.split_texts(texts, offsets=True)]

    curly, straight = parsed(texts), parsed([text.translate(STRAIGHT) for text in texts])
    changed = sum(
        len(set(map(annotation, one)) - set(map(annotation, other)))
        for one, other in zip(curly, straight, strict=True)
    )
    sentences = [sentence for text in curly for sentence in text]
    strange, listed = strange_lemmas(sentences)
    cut, tags = cut_off_speech_tags(texts, curly)
    RUNS.mkdir(exist_ok=True)
    (whole := RUNS / "fiction.txt").write_text("\n\n".join(texts), "utf-8")
    errors = validation_errors(list(parser.annotate(parser.read([whole], "text"))))
    print("Lemmas in neither list:", *strange)
    counts = {"sentences": len(sentences), "listed_words": listed, "speech_tags": tags}
    rates = {
        "strange_lemmas": 10_000 * len(strange) / listed,
        "changed_by_quotes": 100 * changed / len(sentences),
        "cut_off_speech_tags": 100 * cut / tags,
        "validation_errors": 100 * errors / len(sentences),
    }
    save_result(
        "fiction", {"commit": commit()} | counts | {k: round(v, 2) for k, v in rates.items()}
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
