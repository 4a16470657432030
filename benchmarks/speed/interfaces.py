"""The English model through each interface, on one sentence, many short documents and long texts.

OMP_NUM_THREADS=1 taskset -c 0 python -m benchmarks.speed.interfaces DATA
"""

import http.client
import itertools
import json
import statistics
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import spacy

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.process import usage_of
from benchmarks.speed.service import serving
from benchmarks.speed.texts import FICTION, WIKIPEDIA, texts
from benchmarks.speed.timing import seconds_of
from hierparse import Parser

SENTENCES_ALONE, SHORT_DOCUMENTS = 15, 10_000
LONG_TEXTS, LONG_TEXT_WORDS = 10, 85_000  # with their punctuation, a million words in all
_DOCUMENTS_A_REQUEST = 1_000

Interface = Callable[[Sequence[str]], object]


def by_command(folder: Path, documents: Sequence[str]) -> None:
    rows = "".join(json.dumps({"text": text}) + "\n" for text in documents)
    (path := folder / "documents.jsonl").write_text(rows, "utf-8")
    usage_of("hierparse", "parse", path, "--text-column", "text", "--language", "en")


def by_service(port: int, documents: Sequence[str]) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    size = _DOCUMENTS_A_REQUEST if len(documents) > LONG_TEXTS else 1
    for first in range(0, len(documents), size):
        some = [{"text": text} for text in documents[first : first + size]]
        request = {"documents": some, "language": "en"}
        connection.request("POST", "/parse", json.dumps(request).encode())
        response = connection.getresponse()
        answer = response.read()
        assert response.status == 200, answer


def main(data: Path, folder: Path, port: int) -> None:
    splitter = Parser.load("english")
    fiction, wikipedia = (texts(data / name, LONG_TEXT_WORDS) for name in (FICTION, WIKIPEDIA))
    warming = next(wikipedia)[:20_000]
    to_split = next(wikipedia), next(fiction), next(wikipedia)
    split = itertools.chain.from_iterable(splitter.split_texts(to_split))
    sentences = [sentence.comment("text") for sentence in split]
    assert len(sentences) >= SHORT_DOCUMENTS + SENTENCES_ALONE
    pairs = zip(fiction, wikipedia, strict=False)
    inputs = {
        "short": sentences[:SHORT_DOCUMENTS],
        "long": list(itertools.islice(itertools.chain.from_iterable(pairs), LONG_TEXTS)),
    }
    words = {
        size: sum(len(s) for text in splitter.split_texts(its) for s in text)
        for size, its in inputs.items()
    }

    parser, pipeline = Parser.load("english"), spacy.blank("en")
    pipeline.add_pipe("hierparse")
    interfaces: dict[str, Interface] = {
        "command": partial(by_command, folder),
        "parser": lambda documents: deque(parser.parse_texts(documents), 0),
        "spacy": lambda documents: deque(pipeline.pipe(documents), 0),
        "service": partial(by_service, port),
    }
    result = {"commit": commit(), "hardware": hardware(), "words": words}
    for name, interface in interfaces.items():
        interface([warming])
        alone = [seconds_of(interface, [text])[0] for text in sentences[-SENTENCES_ALONE:]]
        result[name] = {"milliseconds": round(1000 * statistics.median(alone))} | {
            size: round(words[size] / seconds_of(interface, its)[0]) for size, its in inputs.items()
        }
    save_result("speed_interfaces", result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, serving() as (_, served_at):
        main(Path(sys.argv[1]), Path(scratch), served_at)
