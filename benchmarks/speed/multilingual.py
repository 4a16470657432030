"""The multilingual export against its archive in torch, and its start-up and memory on German.

OMP_NUM_THREADS=1 python -m benchmarks.speed.multilingual DATA
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.languages import EXPORT, FINISHED, model_of
from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.process import peak_megabytes
from benchmarks.speed.timing import median_seconds
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text

LANGUAGES, SENTENCES = ("de", "fi", "fr", "ru", "tr", "zh"), 300


def against_torch(data: Path) -> dict[str, object]:
    """From the gold words of the first test sentences. The two take turns."""
    parsers = {"export": Parser.load(EXPORT), "torch": Parser.load(FINISHED, cuda_device=-1)}
    seconds, gold = dict.fromkeys(parsers, 0.0), []
    parsed = {name: [] for name in parsers}
    for language in LANGUAGES:
        test = [data / f"languages/{language}/test.conllu.xz"]
        sentences = list(parsers["export"].read(test, language=language))
        gold += sentences[:SENTENCES]
        for name, parser in parsers.items():
            list(parser.annotate(sentences[-5:]))  # opens the language's dictionary
            start = time.process_time()
            parsed[name] += parser.annotate(sentences[:SENTENCES])
            seconds[name] += time.process_time() - start
    words = sum(map(len, gold))
    return {
        "words": words,
        "words_per_second": {name: round(words / taken) for name, taken in seconds.items()},
        "ratio": round(seconds["torch"] / seconds["export"], 2),
        "LAS": {name: round(evaluate(gold, its)["LAS"], 2) for name, its in parsed.items()},
    }


def as_a_process(data: Path, folder: Path) -> dict[str, object]:
    texts = {
        "en": "The old dog sleeps in the barn.",
        "de": "Der alte Hund schläft in der Scheune.",
        "long": running_text(read_treebank(data / "languages/de/test.conllu.xz")),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")

    def parse(language: str, text: Path) -> int:
        options = "-m", model_of(language), "--language", language
        return peak_megabytes("hierparse", "parse", *options, text)

    megabytes = parse("de", folder / "long")  # it also warms the caches
    seconds = median_seconds(
        {code: partial(parse, code, folder / code) for code in ("en", "de")}, 5
    )
    return {
        "megabytes": megabytes,
        "start_up_seconds": {code: round(taken, 2) for code, taken in seconds.items()},
        "start_up_ratio": round(seconds["de"] / seconds["en"], 2),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        result = as_a_process(Path(sys.argv[1]), Path(scratch)) | against_torch(Path(sys.argv[1]))
    save_result("speed_multilingual", {"commit": commit(), "hardware": hardware()} | result)
