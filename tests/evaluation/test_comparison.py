"""Systems with several runs, against counts and resamples that are made here."""

import numpy as np
import pytest
from scipy import stats

from hierparse.evaluation.analysis import analyse
from hierparse.evaluation.report.page import render_page
from hierparse.evaluation.significance import Bootstrap
from tests.support import sentence

SENTENCES, NAMES = 300, ["old"] * 3 + ["new"] * 3
IS_UNKNOWN = np.array([False, False, False, True])
# How often each system mistags a known and an unknown word.
ERROR_RATES = {"old": (0.1, 0.5), "new": (0.1, 0.4)}


@pytest.fixture(scope="module")
def is_right():
    """(runs, sentences, words)"""
    draws = np.random.default_rng(0).random((len(NAMES), SENTENCES, len(IS_UNKNOWN)))
    return draws > np.array([np.take(ERROR_RATES[n], IS_UNKNOWN * 1) for n in NAMES])[:, None]


@pytest.fixture(scope="module")
def analysis(is_right):
    def tagged(marks):
        return sentence("a b c new", upos=" ".join("X" if right else "Y" for right in marks))

    runs = {f"run {k}": list(map(tagged, run)) for k, run in enumerate(is_right)}
    gold, train = [tagged([True] * 4)] * SENTENCES, [sentence("a b c", upos="X X X")]
    return analyse(gold, runs, train, bootstrap=Bootstrap(4000), runs_of=NAMES)


def test_unknown_words_have_a_mean_a_spread_and_a_test_over_runs(analysis, is_right):
    old, new = np.split(100 * is_right[:, :, IS_UNKNOWN].mean((1, 2)), 2)
    assert analysis["runs"]["systems"]["new"]["groups"]["unknown"]["UPOS"] == pytest.approx(
        {"mean": new.mean(), "deviation": new.std(ddof=1)}
    )
    (pair,) = analysis["runs"]["comparisons"]
    p = stats.ttest_ind(old, new, equal_var=False).pvalue
    assert pair["groups"]["unknown"]["UPOS"] == pytest.approx({"gain": (new - old).mean(), "p": p})
    page = render_page(analysis, "title")
    assert f"± {new.std(ddof=1):.2f}" in page and "<h3>new against old</h3>" in page


def test_the_means_of_runs_are_compared_over_sentences(analysis, is_right):
    gains = 100 * (is_right[3:].mean(0) - is_right[:3].mean(0))  # (sentences, words)
    unknown, known = gains[:, IS_UNKNOWN].mean(1), gains[:, ~IS_UNKNOWN].mean(1)
    (pair,) = analysis["comparisons"]
    found = [pair["groups"][g]["UPOS"] for g in ("unknown", "known")]
    found.append(pair["contrasts"]["unknown"]["UPOS"])
    for cell, by_sentence in zip(found, (unknown, known, unknown - known), strict=True):
        mean, error = by_sentence.mean(), stats.sem(by_sentence)
        assert cell["gain"] == pytest.approx(mean)
        assert cell["interval"] == pytest.approx(stats.norm.interval(0.95, mean, error), abs=0.3)
        assert cell["p"] == pytest.approx(stats.ttest_1samp(by_sentence, 0).pvalue, abs=0.03)
