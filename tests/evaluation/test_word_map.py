import math

import numpy as np
import pytest

from hierparse.errors import HierparseError
from hierparse.evaluation.word_map import map_unknown_words
from tests.support import sentence

TRAIN = [sentence("noun", upos="NOUN")]
WORDS = [f"{kind}{number}" for kind in ("noun", "verb") for number in range(12)]


def embed(words):
    """Two tight clusters, and no vector for other words."""
    centres = {"noun": [1, 0, 0], "verb": [0, 1, 0]}
    noise = np.random.default_rng(0).normal(0, 0.05, (len(words), 3))
    rows = zip(words, noise, strict=True)
    return np.array([centres[w[:4]] + n if w[:4] in centres else 0 * n for w, n in rows])


def test_clusters_stay_together():
    gold = [sentence(" ".join([*WORDS, "noun", "other"]), upos="NOUN " * 12 + "VERB " * 12 + "X X")]
    result = map_unknown_words(gold, TRAIN, embed, prototypes=["noun"])
    points = result["points"]
    assert {point["word"] for point in points if not point["prototype"]} == set(WORDS)
    assert (result["without_vector"], result["neighbour_agreement"]) == (1, 100)
    for point in points:
        place = point["x"], point["y"]
        nearest = sorted(points, key=lambda other: math.dist(place, (other["x"], other["y"])))[1]
        assert nearest["word"][:4] == point["word"][:4]


def test_agreement_counts_neighbours_with_the_same_tag():
    # With six words, all five others are neighbours, and two of them share the tag.
    gold = [sentence(" ".join(WORDS[:6]), upos="A A A B B B")]
    assert map_unknown_words(gold, TRAIN, embed)["neighbour_agreement"] == pytest.approx(40)


def test_a_prototype_needs_a_vector():
    with pytest.raises(HierparseError, match="no vector for the prototype 'other'"):
        map_unknown_words([sentence(" ".join(WORDS))], TRAIN, embed, prototypes=["other"])
