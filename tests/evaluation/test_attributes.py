import math

import pytest

from hierparse.errors import HierparseError
from hierparse.evaluation.attributes import projective_ceiling, treebank_attributes
from hierparse.evaluation.correlation import Trial, correlate
from tests.support import sentence

# The arc from word 1 to word 3 of the first sentence spans its root.
TRAIN = [
    sentence("a a b c", upos="X Y X X", head="2 0 1 2"),
    sentence("a a b d", upos="X X X X", head="0 1 2 3"),
]


def test_the_five_attributes():
    assert treebank_attributes(TRAIN, [sentence("a e e c f")]) == pytest.approx(
        {
            "training_size": math.log10(8),
            "word_entropy": 1 / 2 * 1 + 1 / 4 * 2 + 2 / 8 * 3,
            "nonprojectivity": 100 / 8,
            "polysemy_rate": 50,
            "unknown_rate": 60,
        }
    )


def test_the_ceiling_gives_up_one_arc():
    assert projective_ceiling(TRAIN) == 700 / 8


def trial(training_words, corrected):
    """The baseline tags none of ten words right, and the system `corrected` of them."""

    def tagged(right):
        return [sentence("w " * 10, upos="X " * right + "Y " * (10 - right))]

    return Trial(
        "name", [sentence("w " * training_words)], tagged(10), tagged(0), tagged(corrected)
    )


def test_correlations():
    result = correlate([trial(10, 9), trial(100, 2), trial(1000, 1)])
    assert [point["UPOS_gain"] for point in result["points"]] == [90, 20, 10]
    # Sizes stray -1, 0, 1 from their mean, and gains 50, -20, -30.
    r = -80 / math.sqrt(2 * 3800)
    # Three points have one degree of freedom, where Student's distribution is Cauchy's.
    expected = {"pearson": r, "pearson_p": math.acos(-r) / (math.pi / 2)}
    expected |= {"spearman": -1, "spearman_p": 0}
    assert result["correlations"]["training_size"]["UPOS_gain"] == pytest.approx(expected)
    assert result["correlations"]["unknown_rate"]["UPOS_gain"] is None


def test_two_points_are_too_few():
    with pytest.raises(HierparseError, match="at least 3"):
        correlate([trial(10, 9), trial(100, 2)])
