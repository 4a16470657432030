"""A piece that is repeated through 10 KB is what makes a pattern or a reader take too long."""

import contextlib
import importlib
import os
import pkgutil
import random
import re
import signal

import numpy as np
import pytest
import regex

import hierparse
from hierparse.annotation.decoding.labelling import settle_labels
from hierparse.errors import InputError
from hierparse.reading.file_kinds import INPUT_FORMATS
from hierparse.reading.lexicons import read_lexicon
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS

ROUNDS = int(os.environ.get("HIERPARSE_FUZZ_ROUNDS", 12))
PACKAGES = "annotation files languages reading text tokenization treebank writing".split()
COMMON = ["a", "A", "1", " ", "\n", "\t", ".", "é", "学"]
MARKUP = [
    *COMMON,
    *"#-*_`~[]()<>!|\\\"',;:=&@/{}",
    *"?。…«\u0301\u200d😀",
    "[^",
    "](",
    "<a ",
    "<!--",
    "---\n",
    "1\t",
    "> ",
]

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs Unix")


@contextlib.contextmanager
def at_most(seconds, text):
    """The cap is on processor time, so that other work on the machine does not count."""

    def give_up(*_):
        pytest.fail(f"this takes over {seconds} s: {text[:40]!r}...{text[-10:]!r}")

    earlier = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def pumped(pieces, generator, size=10_000):
    start, repeated, end = (
        "".join(generator.choices(pieces, k=generator.randint(1, 3))) for _ in "abc"
    )
    return start + repeated * (size // len(repeated)) + end


def our_patterns():
    for package in PACKAGES:
        path = importlib.import_module(f"hierparse.{package}").__path__
        for module in pkgutil.walk_packages(path, f"{hierparse.__name__}.{package}."):
            values = vars(importlib.import_module(module.name)).values()
            yield from (v for v in values if isinstance(v, re.Pattern | regex.Pattern))


def test_no_pattern_takes_more_than_quadratic_time():
    patterns = {pattern.pattern: pattern for pattern in our_patterns()}
    patterns = {source: its for source, its in patterns.items() if isinstance(source, str)}
    assert len(patterns) > 80
    for source, pattern in sorted(patterns.items()):
        generator = random.Random(ascii(source))
        pieces = sorted({*COMMON, *(character for character in source if not character.isalnum())})
        mixed = (pumped(pieces, generator, 1_500) for _ in range(ROUNDS))
        for text in (*(piece * 1_500 for piece in pieces), *mixed):
            with at_most(1, text):
                pattern.findall(text)


@pytest.mark.parametrize("kind", [*INPUT_FORMATS, None, "lexicon"])
def test_each_reader_finishes_or_refuses(kind, save, english):
    generator = random.Random(kind or "")
    header = {"csv": "id,text\n", "tsv": "id\ttext\n", "jsonl": ""}.get(kind)
    options = {} if header is None else {"text_column": "text"}
    for _ in range(ROUNDS):
        save("file", text := (header or "") + pumped(MARKUP, generator))
        with at_most(5, text), contextlib.suppress(InputError):
            if kind == "lexicon":
                read_lexicon("file")
            else:
                list(english.read(["file"], kind, "en", lambda _: None, offsets=True, **options))


def test_the_longest_sentence_is_labelled_even_if_every_word_breaks_the_agreement():
    def label(words, relations=40):
        scores, costs = (
            np.zeros((1, words, relations), np.float32),
            np.eye(relations, dtype=np.float32),
        )
        heads, labels, tags = np.ones((1, words), np.int64), *np.zeros((2, 1, words), np.int64)
        heads[0, 0] = 0
        settle_labels(scores, scores, heads, np.array([words]), labels, tags, *[costs] * 4)
        return labels

    assert label(5).any()  # which compiles it
    with at_most(5, "a head with 1,999 dependents"):
        label(MAX_SENTENCE_WORDS)
