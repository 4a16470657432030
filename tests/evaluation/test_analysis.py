"""Every expected figure here is worked out from the two sentences below."""

import json

import pytest

from hierparse.errors import HierparseError
from hierparse.evaluation.analysis import analyse
from tests.support import sentence

# `saw` is polysemous, `we`, `the` and `it` are monosemous, and the rest is unknown.
TRAIN = [sentence("we saw the saw it", upos="PRON VERB DET NOUN PRON")]
GOLD = [
    sentence(
        "we saw the owl",
        upos="PRON VERB DET NOUN",
        head="2 0 4 2",
        deprel="nsubj root det obj",
    ),
    # The arc from `it` to `here` spans the root.
    sentence("it sank here", upos="PRON VERB ADV", head="2 0 1", deprel="nsubj root advmod"),
]
# Wrong: the tags of `saw` and `owl`, the head of `the`, the relation of `owl`, the head of `here`.
WEAK = [
    GOLD[0].with_columns(
        {
            "upos": ["PRON", "NOUN", "DET", "VERB"],
            "head": ["2", "0", "2", "2"],
            "deprel": ["nsubj", "root", "det", "obl"],
        }
    ),
    GOLD[1].with_columns({"head": ["2", "0", "2"]}),
]
STRONG = [GOLD[0], WEAK[1]]


@pytest.fixture(scope="module")
def analysis():
    return analyse(GOLD, {"weak": WEAK, "strong": STRONG}, TRAIN, iter(["owl", "we", "elk"]))


@pytest.mark.parametrize(
    ("group", "words", "right_upos", "right_las"),
    [
        ("all", 7, 5, 4),
        ("known", 4, 3, 3),
        ("unknown", 3, 2, 1),
        ("unknown_in_lm", 1, 0, 0),
        ("unknown_not_in_lm", 2, 2, 1),
        ("polysemous", 1, 0, 1),
        ("monosemous", 3, 3, 2),
    ],
)
def test_scores_by_kind_of_word(analysis, group, words, right_upos, right_las):
    scores = analysis["systems"]["weak"]["scores"][group]
    assert analysis["words"][group] == words
    assert scores["UPOS"]["score"] == pytest.approx(100 * right_upos / words)
    assert scores["LAS"]["score"] == pytest.approx(100 * right_las / words)


def test_the_interval_spans_the_two_sentences(analysis):
    # A quarter of the samples hold the first sentence twice, and a quarter the second.
    interval = analysis["systems"]["weak"]["scores"]["all"]["LAS"]["interval"]
    assert interval == pytest.approx([100 * 2 / 4, 100 * 2 / 3])


def test_gain_and_error_reduction(analysis):
    (comparison,) = analysis["comparisons"]
    assert (comparison["baseline"], comparison["system"]) == ("weak", "strong")
    overall, unknown = (comparison["groups"][group]["LAS"] for group in ("all", "unknown"))
    assert (overall["gain"], overall["error_reduction"]) == pytest.approx((200 / 7, 200 / 3))
    assert (unknown["gain"], unknown["error_reduction"]) == pytest.approx((100 / 3, 50))
    # Samples gain 50, 200/7 or 0. Only the quarter with 0 strays by as much as 200/7.
    assert overall["p"] == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("kind", "name", "gold", "predicted", "precision", "recall"),
    [
        ("length", "root", 2, 2, 100, 100),
        ("length", "1", 3, 4, 50, 200 / 3),
        ("length", "2", 2, 1, 0, 0),
        ("depth", "2", 3, 5, 40, 200 / 3),
        ("depth", "3", 2, 0, None, 0),
        ("siblings", "0", 5, 2, 100, 60),
        ("siblings", "1", 2, 2, 50, 50),
        ("siblings", "2", 0, 3, 100 / 3, None),
        ("projectivity", "projective", 6, 7, 400 / 7, 400 / 6),
        ("projectivity", "non-projective", 1, 0, None, 0),
        ("relation", "nsubj", 2, 2, 100, 100),
        ("relation", "obl", 0, 1, 0, None),
    ],
)
def test_precision_and_recall(analysis, kind, name, gold, predicted, precision, recall):
    expected = {"gold": gold, "predicted": predicted, "precision": precision, "recall": recall}
    assert analysis["systems"]["weak"]["arcs"][kind][name] == pytest.approx(expected)


def test_tag_errors(analysis):
    assert analysis["systems"]["weak"]["tag_errors"] == {
        "by_tag": {"VERB": 1, "NOUN": 1},
        "confusions": [
            {"gold": "VERB", "predicted": "NOUN", "count": 1},
            {"gold": "NOUN", "predicted": "VERB", "count": 1},
        ],
    }


def test_the_worst_sentences_come_first_and_right_ones_never(analysis):
    weak, strong = (system["worst"] for system in analysis["systems"].values())
    assert [s["wrong"] for s in weak] == [[False, False, True, True], [False, False, True]]
    assert [s["words"] for s in strong] == [["it", "sank", "here"]]


def test_the_result_is_plain_data(analysis):
    assert json.loads(json.dumps(analysis, allow_nan=False)) == analysis


def test_a_tagger_is_scored_on_tags_only():
    tagged = [sentence(" ".join(s.column("form")), upos=" ".join(s.column("upos"))) for s in WEAK]
    system = analyse(GOLD, {"tagger": tagged}, TRAIN)["systems"]["tagger"]
    assert "UPOS" in system["scores"]["all"]
    assert "LAS" not in system["scores"]["all"] and "arcs" not in system


def test_a_prediction_may_have_a_cycle():
    cyclic = [GOLD[0], GOLD[1].with_columns({"head": ["3", "0", "1"]})]
    scores = analyse(GOLD, {"greedy": cyclic}, TRAIN)["systems"]["greedy"]["scores"]
    assert scores["all"]["UAS"]["score"] == pytest.approx(600 / 7)


def test_an_unannotated_prediction_is_refused():
    blank = [sentence(" ".join(s.column("form"))) for s in GOLD]
    with pytest.raises(HierparseError, match="no column is annotated"):
        analyse(GOLD, {"blank": blank}, TRAIN)
