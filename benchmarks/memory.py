"""Resident memory with many languages: of a process with a `Parser` for each, and of the service.

python -m benchmarks.memory DATA
"""

import json
import sys
from pathlib import Path
from urllib.request import urlopen

import psutil

from benchmarks.detection import texts_of
from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.service import serving
from hierparse import Parser
from hierparse.languages.catalogue import DEFAULT_LANGUAGE, codes

PARSERS, SENTENCES = 19, 10


def megabytes(process: psutil.Process) -> int:
    return round(process.memory_info().rss / 1e6)


def of_parsers(texts: dict[str, str]) -> dict[str, int]:
    others = [language for language in texts if language != DEFAULT_LANGUAGE]
    parsers, sizes = [], []
    for language in others[:: len(others) // PARSERS][:PARSERS]:
        parsers.append(Parser.load(language=language))
        parsers[-1].parse_text(texts[language])
        sizes.append(megabytes(psutil.Process()))
    further = round((sizes[-1] - sizes[0]) / (PARSERS - 1))
    return {"languages": PARSERS, "first": sizes[0], "each_further": further}


def of_service(texts: dict[str, str]) -> dict[str, int]:
    """It is asked for each language by name, and then once with `auto`."""
    sizes = []
    with serving() as (process, port):
        for language, text in [*texts.items(), ("auto", texts["de"])]:
            request = {"language": language, "documents": [{"text": text}]}
            urlopen(f"http://127.0.0.1:{port}/parse", json.dumps(request).encode()).close()
            sizes.append(megabytes(psutil.Process(process)))
    return {"languages": len(texts), "largest": max(sizes[:-1]), "with_detector": sizes[-1]}


if __name__ == "__main__":
    data = Path(sys.argv[1])
    samples = {c: " ".join(texts_of(data, c, "dev")[:SENTENCES]) for c in codes(trained=True)}
    result = {"service": of_service(samples), "parsers": of_parsers(samples)}
    save_result("memory", {"commit": commit(), "hardware": hardware()} | result)
