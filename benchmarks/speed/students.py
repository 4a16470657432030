"""The small German, French and Spanish models against spaCy's medium pipelines without NER.

OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.students DATA
"""

import random
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import spacy

from benchmarks.languages import TREEBANKS
from benchmarks.raw_text import official_scores, score_from_text
from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.against_spacy import spacy_from_text
from benchmarks.speed.file_to_file import Part, from_text
from benchmarks.speed.process import peak_megabytes
from benchmarks.speed.timing import median_seconds
from hierparse import Parser, files
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import in_batches

MODELS = {"de": "german", "fr": "french", "es": "spanish"}
ROUNDS, ROUND_WORDS = 5, 20_000
METRICS = ("UPOS", "Lemmas", "LAS")


def speeds(data: Path, language: str, parser: Parser, peer: Any, folder: Path) -> dict[str, Any]:
    """From file to file. Every round has new text, and one before them is not timed."""
    lines = [line for _, line in files.read_lines(data / f"raw/languages/{language}.txt.xz")]
    random.Random(0).shuffle(lines)
    texts = in_batches(lines, lambda line: len(line.split()), ROUND_WORDS)
    systems = {"spacy": partial(spacy_from_text, peer), "ours": partial(from_text, parser)}
    part, output = Part([], "", Path(), folder / "in.txt"), folder / "out"
    found: dict[str, list[float]] = {name: [] for name in systems}
    for _ in range(ROUNDS + 1):
        part.txt.write_text("\n\n".join(next(texts)), "utf-8")
        seconds = median_seconds({n: partial(run, part, output) for n, run in systems.items()}, 1)
        words = sum(map(len, read_treebank(output)))
        for name, taken in seconds.items():
            found[name].append(words / taken)
    median = {name: round(statistics.median(its[1:])) for name, its in found.items()}
    return median | {"ratio": round(median["ours"] / median["spacy"], 2)}


def scores(language: str, parser: Parser, peer: Any, folder: Path) -> dict[str, Any]:
    gold = TREEBANKS / language / "test.conllu"
    ours = score_from_text(parser, gold, folder)
    paragraphs = (folder / "test_from_text.txt").read_text("utf-8").strip().split("\n\n")
    spans = (span for document in peer.pipe(paragraphs) for span in document.sents)
    write_treebank(map(_as_sentence, spans), parsed := folder / "peer.conllu")
    both = {"ours": ours, "spacy": official_scores(gold, parsed)}
    return {name: {metric: its[metric] for metric in METRICS} for name, its in both.items()}


def _as_sentence(span: Any) -> Sentence:
    columns = {
        "lemma": [word.lemma_ or "_" for word in span],
        "upos": [word.pos_ for word in span],
        "head": [str(0 if w.head == w else w.head.i - span.start + 1) for w in span],
        "deprel": [word.dep_.lower() for word in span],
    }
    return Sentence.from_words([word.text for word in span], columns)


def as_a_process(data: Path, folder: Path) -> dict[str, float]:
    """A short text with words that the treebank lacks, and a long one for the memory."""
    (short := folder / "short.txt").write_text("Der alte Hund döste in der Scheune.", "utf-8")
    lines = [line for _, line in files.read_lines(data / "raw/languages/de.txt.xz")]
    (long := folder / "long.txt").write_text("\n\n".join(lines[::6]), "utf-8")
    parse = partial(peak_megabytes, "hierparse", "parse", "-m", MODELS["de"])
    megabytes = parse(long)
    seconds = median_seconds({"short": partial(parse, short)}, 7)["short"]
    return {"start_up_seconds": round(seconds, 2), "megabytes": megabytes}


def main(data: Path, folder: Path) -> None:
    result: dict[str, Any] = {"german_process": as_a_process(data, folder)}
    for language, name in MODELS.items():
        pair = Parser.load(name), spacy.load(f"{language}_core_news_md", exclude=["ner"])
        result[language] = speeds(data, language, *pair, folder)
        if language != "de":  # spaCy's German has other relations than UD's
            result[language]["scores"] = scores(language, *pair, folder)
    save_result("speed_students", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
