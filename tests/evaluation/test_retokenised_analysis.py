"""The report on output with its own tokenisation. Figures are worked out from the files below."""

import json
import random

import pytest

from hierparse.evaluation.analysis import analyse
from hierparse.evaluation.correlation import Trial, correlate
from hierparse.evaluation.scores import evaluate
from hierparse.evaluation.significance import Bootstrap
from hierparse.writing.arc_diagram import lay_out
from tests.evaluation.retokenising import random_sentences
from tests.support import sentence

GOLD = [
    sentence("we sell icecream", upos="PRON VERB NOUN", head="2 0 2", deprel="nsubj root obj"),
    sentence("buy it", upos="VERB PRON", head="0 1", deprel="root obj"),
]
# One sentence, with `icecream` split and `buy` mistagged. The arcs of we, sell and it are right.
MERGED = [
    sentence(
        "we sell ice cream buy it",
        upos="PRON VERB NOUN ADJ NOUN PRON",
        head="2 0 4 2 2 5",
        deprel="nsubj root compound obj conj obj",
        misc="Confidence=0.9 " * 6,
    )
]
TRAIN = [sentence("we sell buy it ice cream")]


@pytest.fixture(scope="module")
def analysis():
    return analyse(GOLD, {"merged": MERGED, "perfect": GOLD}, TRAIN)


def test_scores_and_intervals_are_f1_over_gold_sentences(analysis):
    scores = analysis["systems"]["merged"]["scores"]
    assert scores["all"]["LAS"]["score"] == pytest.approx(600 / 11)
    assert scores["all"]["LAS"]["interval"] == pytest.approx([200 / 4, 400 / 7])
    assert scores["all"]["Sentences"]["score"] == 0
    assert [scores[group]["Words"]["score"] for group in ("known", "unknown")] == [100, 0]
    assert "Sentences" not in scores["known"]


def test_systems_with_different_words_are_compared(analysis):
    gains = analysis["comparisons"][0]["groups"]["all"]
    assert gains["Words"]["gain"] == pytest.approx(100 - 800 / 11)
    assert gains["Words"]["interval"] == pytest.approx([0, 100 - 400 / 7])


def test_each_tree_bins_its_own_arcs(analysis):
    relations = analysis["systems"]["merged"]["arcs"]["relation"]
    assert relations["obj"] == {"gold": 2, "predicted": 2, "precision": 50, "recall": 50}
    assert relations["root"] == {"gold": 2, "predicted": 1, "precision": 100, "recall": 50}
    assert relations["compound"] == {"gold": 0, "predicted": 1, "precision": 0, "recall": None}


def test_a_wrong_word_is_no_tag_error_but_counts_against_confidence(analysis):
    system = analysis["systems"]["merged"]
    assert system["tag_errors"]["by_tag"] == {"VERB": 1}
    assert system["reliability"]["bins"] == [
        {"words": 6, "confidence": pytest.approx(90), "accuracy": 50}
    ]


def test_the_worst_sentences_show_what_stands_in_their_place(analysis):
    second, first = analysis["systems"]["merged"]["worst"]
    assert second["predicted"]["head"] == [None, 1]
    assert [arc.label for arc in lay_out(second)["arcs"][2:]] == ["conj (from outside)", "obj"]
    assert first["predicted"]["words"] == ["we", "sell", "ice", "cream"]
    assert first["predicted"]["wrong"] == [False, False, True, True]
    layout = lay_out(first)
    assert layout["predicted_centres"][:3] == layout["centres"]


def test_a_tokenizer_alone_is_scored():
    tokenised = [sentence("we sell ice cream"), sentence("buy it")]
    scores = analyse(GOLD, {"tokenizer": tokenised}, TRAIN)["systems"]["tokenizer"]["scores"]
    found = {metric: cell["score"] for metric, cell in scores["all"].items()}
    assert found == pytest.approx({"Tokens": 800 / 11, "Sentences": 100, "Words": 800 / 11})


def test_correlate_takes_any_tokenisation():
    point = correlate([Trial("same", TRAIN, GOLD, MERGED, GOLD)] * 3)["points"][0]
    assert point["LAS_gain"] == pytest.approx(100 - 600 / 11)


@pytest.mark.parametrize("seed", range(20))
def test_the_parts_add_up_on_random_tokenisations(seed):
    gold, predicted = random_sentences(random.Random(seed), noise=0.3)
    analysis = analyse(gold, {"it": predicted}, gold[:2], None, Bootstrap(10), worst=len(gold))
    json.dumps(analysis, allow_nan=False)
    system, sizes = analysis["systems"]["it"], [sum(map(len, s)) for s in (gold, predicted)]
    hits = evaluate(gold, predicted)["LAS"] * sum(sizes) / 200
    for bins in system["arcs"].values():
        for side, share in (("gold", "recall"), ("predicted", "precision")):
            right = sum(cell[side] * (cell[share] or 0) / 100 for cell in bins.values())
            assert right == pytest.approx(hits)
    assert sum(worst["errors"] for worst in system["worst"]) == pytest.approx(sizes[0] - hits)
    for worst in system["worst"]:
        layout = lay_out(worst)
        for tree, centres in (("gold", "centres"), ("predicted", "predicted_centres")):
            assert layout[centres] == sorted(set(layout[centres]))
            assert len(layout[centres]) == len(worst[tree]["head"])
