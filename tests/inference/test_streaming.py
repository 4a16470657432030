import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hierparse.errors import InputError, stop
from hierparse.inference.streaming import annotate_stream, isolating_faults
from hierparse.treebank.sentence import Sentence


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
