import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hierparse import Parser
from hierparse.errors import InputError, stop
from hierparse.inference.streaming import annotate_stream, isolating_faults
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import made_ahead
from tests.support import DEV


def numbered(numbers):
    return (Sentence.from_words([str(number)], line=number) for number in numbers)


def tag(window):
    """Takes a random time, and refuses multiples of 7."""
    time.sleep(random.Random(window[0].line).random() / 500)
    for sentence in window:
        if sentence.line % 7 == 0:
            raise sentence.error("refused")
    return [sentence.with_columns({"upos": ["X"]}) for sentence in window]


def stream(sentences, on_fault=stop):
    with ThreadPoolExecutor(3) as pool:
        yield from annotate_stream(sentences, isolating_faults(tag), pool, 3, 5, on_fault)


def test_order_is_kept_and_refused_sentences_pass_through():
    faults = []
    results = list(stream(numbered(range(1, 100)), faults.append))
    assert [(s.line, *s.column("upos")) for s in results] == [
        (number, "X" if number % 7 else "_") for number in range(1, 100)
    ]
    assert [fault.line for fault in faults] == list(range(7, 100, 7))


def test_it_reads_only_a_few_windows_ahead():
    endless = itertools.count(1)
    list(itertools.islice(stream(numbered(endless), lambda fault: None), 100))
    assert next(endless) <= 100 + 5 * 5


def test_all_before_a_fault_in_reading_comes_out():
    def faulty():
        yield from numbered(range(1, 7))
        raise InputError("file", 7, "bad")

    results = []
    with pytest.raises(InputError, match="file:7"):
        results.extend(stream(faulty()))
    assert [sentence.line for sentence in results] == [1, 2, 3, 4, 5, 6]


def test_items_that_are_made_ahead_keep_their_order_and_their_fault():
    def faulty():
        yield from range(1, 7)
        raise InputError("file", 7, "bad")

    results = []
    with pytest.raises(InputError, match="file:7"):
        results.extend(made_ahead(faulty(), 3))
    assert results == list(made_ahead(iter(range(1, 7)), 3)) == [1, 2, 3, 4, 5, 6]


def test_a_parse_is_the_same_on_any_number_of_threads(monkeypatch):
    parses = []
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        parser = Parser.load()
        parses.append(list(parser.annotate(list(parser.read([DEV])) * 200, confidence=True)))
    assert parses[0] == parses[1]
