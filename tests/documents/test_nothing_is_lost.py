"""Every word of the input is in the output, or a message names its line."""

import json
import logging
import random
import re

import pytest

from hierparse.errors import InputError

# `W` becomes a word that the file has only once.
PROSE = ["W", "W", " W ", " W ", " ", ". ", ", ", "\n", "\n\n", "\r\n", '"', "\t", "é", "-\n"]
PIECES = {
    "text": PROSE,
    "sentences": PROSE,
    "tokens": PROSE,
    "conllu": [*(f"{k}\tW" + "\t_" * 8 + "\n" for k in "12"), "# W\n", "\n", "W"],
    "markdown": [
        *PROSE,
        *"--- +++ ``` ~~~ ` * _ | |---| > < ! [ ] ]: ( ) <b> </b> <div> </div> <!-- -->".split(),
        *"<script> </script> <pre> <? ?> [^1] [^1]: \\ &amp; # W: [W](W) ![W](a.b) <W>".split(),
        *["\n    ", "\n- ", "\n  - ", "\n1. ", "\n---\n", "\n```\n", "\n|-|\n", "\n[W]: ", "\n> "],
    ],
    "csv": [" W ", " W ", "\nW,W", '\nW,"W"', ",", '"', '""', '\\"', "\n", " "],
    "tsv": [" W ", " W ", "\nW\tW", '\nW\t"W"', "\t", '"', '""', '\\"', "\n", " "],
    "jsonl": ['\n{"id": "W", "text": "W W"}'] * 6 + ['\n{"W": 1}', "\n[", "]", ",", "W", "\n"],
}  # fmt: skip
HEADERS = {"csv": "id,text\n", "tsv": "id\ttext\n"}
WORD = re.compile("zq[a-j]+z")


def random_file(kind, generator):
    text = HEADERS.get(kind, "") + "".join(
        generator.choices(PIECES[kind], k=generator.randint(1, 30))
    )
    letters = str.maketrans("0123456789", "abcdefghij")
    return re.sub("W", lambda place: f"zq{str(place.start()).translate(letters)}z", text)


def named_lines(messages, faults):
    lines = {fault.line for fault in faults}
    for fault in faults:
        if end := re.search(r"ends on line (\d+)", fault.cause):
            lines.update(range(fault.line, int(end[1]) + 1))
    for listed in re.findall(r"\(lines? ([\d, -]+)\)", "".join(messages)):
        for first, last in re.findall(r"(\d+)-?(\d*)", listed):
            lines.update(range(int(first), int(last or first) + 1))
    return lines


@pytest.mark.parametrize("kind", PIECES)
def test_every_word_is_written_or_accounted_for(kind, save, english, caplog):
    generator, checked = random.Random(kind), 0
    options = {"text_column": "text"} if kind in ("csv", "tsv", "jsonl") else {}
    caplog.set_level(logging.WARNING)
    for _ in range(400 if kind == "markdown" else 120):
        text, faults = random_file(kind, generator), []
        caplog.clear()
        try:
            read = english.read([save("file", text)], kind, "en", faults.append, **options)
            sentences = list(read)
        except InputError:
            continue
        output = "".join(line for sentence in sentences for line in sentence.lines())
        named = named_lines(caplog.messages, faults)
        if "left out rows without text" in caplog.text:
            continue  # such a row is named by its first line alone
        for number, line in enumerate(re.split("\r\n|\r|\n", text), start=1):
            for word in WORD.findall(line):
                assert word in output or number in named, json.dumps([text, word])
                checked += 1
    assert checked > 200
