"""`hierparse serve` on loopback, against `Parser` and file to file. It needs Linux.

OMP_NUM_THREADS=1 python -m benchmarks.speed.service DATA
"""

import http.client
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.timing import seconds_of
from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.running_text import running_text

CLIENTS, ROUNDS, REQUESTS_A_ROUND, ALONE = 32, 10, 2_000, 300


def ask_each(port: int, texts: list[str]) -> list[str]:
    connection, results = http.client.HTTPConnection("127.0.0.1", port), []
    for text in texts:
        form = {"data": text, "tokenizer": "normalized_spaces", "tagger": "", "parser": ""}
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/process", urlencode(form).encode(), headers)
        results.append(json.load(connection.getresponse())["result"])
    return results


def ask_together(port: int, texts: list[str]) -> dict[str, str]:
    shares = [texts[k::CLIENTS] for k in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS) as clients:
        results = clients.map(ask_each, itertools.repeat(port), shares)
        return dict(zip(itertools.chain(*shares), itertools.chain(*results), strict=True))


def file_to_file(parser: Parser, source: Path) -> None:
    write_treebank(parser.annotate(parser.read([source])), source.with_suffix(".conllu"))


def resident_megabytes(process: int) -> int:
    return (
        int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) // 1024
    )


@contextmanager
def serving() -> Iterator[tuple[int, int]]:
    """Yields the service's process id and its port."""
    command = [Path(sys.executable).with_name("hierparse"), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.pid, int(re.findall(r":(\d+)/", server.stderr.readline())[0])
        finally:
            server.terminate()


def measure(process: int, port: int, texts: list[str], source: Path) -> dict[str, object]:
    parser = Parser.load()
    ask_together(port, texts[-500:]), list(parser.parse_texts(texts[-500:]))  # loads what is lazy

    rounds, megabytes, answers, endless = [], [], {}, itertools.cycle(texts)
    for _ in range(ROUNDS):
        part = list(itertools.islice(endless, REQUESTS_A_ROUND))
        source.write_text(" \n".join(part), "utf-8")
        by_file, _ = seconds_of(file_to_file, parser, source)
        served, results = seconds_of(ask_together, port, part)
        rounds.append((by_file / served, REQUESTS_A_ROUND / served))
        megabytes.append(resident_megabytes(process))
        answers |= results
    expected = (
        "".join(s.serialize() for s in parsed) for parsed in parser.parse_texts(list(answers))
    )
    alone = [
        (seconds_of(parser.parse_text, text)[0], seconds_of(ask_each, port, [text])[0])
        for text in texts[:ALONE]
    ]
    share, rate = map(statistics.median, zip(*rounds, strict=True))
    direct, served = map(statistics.median, zip(*alone, strict=True))
    return {
        "requests_per_second": round(rate),
        "share_of_file_to_file": round(share, 2),
        "answers_compared": len(answers),
        "answers_that_differ": sum(map(str.__ne__, answers.values(), expected)),
        "milliseconds_alone": {
            "parser": round(1000 * direct, 1),
            "served": round(1000 * served, 1),
        },
        "megabytes_after_each_round": megabytes,
    }


def main(data: Path, folder: Path) -> None:
    # The service, its clients and the parser that it is compared with all get the same one core.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    treebank = read_treebank(data / "treebanks/en_ewt/train.conllu")
    texts = [running_text([sentence]).strip() for sentence in treebank]
    with serving() as server:
        result = measure(*server, texts, folder / "text.txt")
    save_result("speed_service", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
