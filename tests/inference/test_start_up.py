"""What makes the first parse quick changes no result."""

import gc
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hierparse import Parser
from hierparse.annotation.decoding import DECODERS, TreeDistribution
from hierparse.annotation.decoding._compiled import COMPILER
from hierparse.errors import InputError
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, run


def test_one_sentence_is_parsed_without_numba():
    script = (
        "import sys, hierparse\n"
        "text = 'The ministers quibbled over the wording of the treaty for three weeks.'\n"
        "hierparse.Parser.load().parse_text(text, confidence=True)\n"
        "print('numba' in sys.modules)"
    )
    assert run("python", "-c", script).stdout == "False\n"


@pytest.mark.parametrize("decoder", DECODERS)
def test_kernels_give_the_same_in_python_and_compiled(decoder, monkeypatch):
    generator = np.random.default_rng(0)
    for size in range(2, 12):
        scores = generator.normal(size=(size, size)).round(1)
        scores[np.triu(generator.random((size, size)) < 0.3, 1)] = -np.inf
        found = []
        for steps in (math.inf, 0):
            monkeypatch.setattr(COMPILER, "steps_left_in_python", steps)
            trees = TreeDistribution(scores, decoder)
            found.append((trees.best, trees.marginals))
        np.testing.assert_array_equal(found[0][0], found[1][0])
        np.testing.assert_allclose(found[0][1], found[1][1], atol=1e-12)


def test_a_parse_is_the_same_in_python_and_compiled(monkeypatch):
    parser, words = Parser.load(), [sentence.column("form") for sentence in read_treebank(DEV)]
    words += [sentence[::-1] for sentence in words]  # which the agreement has much to mend in
    compiled = parser.parse(words, "en", confidence=True)
    monkeypatch.setattr(COMPILER, "steps_left_in_python", math.inf)
    assert parser.parse(words, "en", confidence=True) == compiled


@pytest.mark.parametrize("threshold", [0, 700, 10**6])
def test_the_garbage_collector_is_left_as_it_was(threshold):
    parser, before = Parser.load(), gc.get_threshold()
    gc.set_threshold(threshold, 9, 8)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(parser.parse, [[["Dogs", "bark"]]] * 20))
        with pytest.raises(InputError):
            parser.parse([[""]])
        assert gc.get_threshold() == (threshold, 9, 8)
    finally:
        gc.set_threshold(*before)
