"""Scores of output that has its own tokens, words and sentences."""

import io
import random
import unicodedata

import pytest
from udtools import udeval

from hierparse.errors import HierparseError
from hierparse.evaluation.metrics import METRICS
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import parse_conll
from tests.evaluation.retokenising import random_pair
from tests.support import conllu, read, sentence

FRENCH = conllu(
    "1-2 du", "1 de _ ADP _ _ 3 case", "2 le _ DET _ _ 3 det", "3 thé thé NOUN _ _ 0 root"
)


def official_scores(*texts):
    loaded = [udeval.load_conllu(io.StringIO(text), "text", {}) for text in texts]
    return {name: 100 * score.f1 for name, score in udeval.evaluate(*loaded).items()}


@pytest.mark.parametrize("noise", [0.01, 0.1, 0.4])
def test_equals_udeval(noise):
    partly_right = set()
    for seed in range(50):
        texts = random_pair(random.Random(seed), noise)
        ours, theirs = evaluate(*map(read, texts)), official_scores(*texts)
        for metric in METRICS:
            assert ours[metric] == pytest.approx(theirs[metric], abs=1e-9), (seed, metric)
        partly_right |= {metric for metric in METRICS if 0 < ours[metric] < 100}
    assert partly_right == set(METRICS)


def test_the_same_words_need_no_multiword_tokens():
    without_range = FRENCH.partition("\n")[2]
    scores = evaluate(read(FRENCH), read(without_range))
    assert (scores["Words"], scores["Sentences"], scores["LAS"]) == (100, 100, 100)
    assert scores["Tokens"] == pytest.approx(100 * 2 / (2 + 3))


def test_gold_need_not_be_in_nfc():
    for seed in range(5):
        gold, predicted = random_pair(random.Random(seed), 0.1)
        scores = evaluate(read(unicodedata.normalize("NFD", gold)), read(predicted))
        official = official_scores(gold, predicted)
        assert [scores[m] for m in METRICS] == pytest.approx([official[m] for m in METRICS])
    scores = evaluate(read(unicodedata.normalize("NFD", FRENCH)), read(FRENCH))
    assert {scores[metric] for metric in METRICS} == {100}


def test_a_predicted_word_counts_with_the_gold_word_at_its_middle():
    gold = [
        sentence('" owls hoot', upos="PUNCT NOUN VERB", head="3 3 0", deprel="punct nsubj root"),
        sentence("go", upos="VERB", head="0", deprel="root"),
    ]
    predicted = [sentence('"owls hoot', head="2 0", deprel="nsubj root"), gold[1]]
    train = [sentence('" hoot go')]
    scores = evaluate(gold, predicted, train)
    assert (scores["LAS"], scores["Exact"]) == pytest.approx((100 * 4 / (4 + 3), 50))
    keys = ("words", "Words", "LAS", "Exact", "Tokens", "Sentences")
    assert [scores["known"][key] for key in keys] == [3, 80, 80, 100, None, None]
    assert [scores["unknown"][key] for key in keys] == [1, 0, 0, 0, None, None]
    without_quote = evaluate(gold, predicted, ignore_punctuation=True)
    assert without_quote["LAS"] == pytest.approx(100 * 4 / (3 + 3))


def test_a_sentence_with_an_invented_word_is_not_exact():
    gold = conllu("1 go _ _ _ _ 0 root")
    predicted = conllu("1-2 go", "1 go _ _ _ _ 0 root", "2 you _ _ _ _ 1 nsubj")
    assert evaluate(read(gold), read(predicted))["Exact"] == 0


@pytest.mark.parametrize(
    ("predicted", "here", "there"),
    [
        (conllu("1 du") + conllu("1 the"), "out:3: the predicted file ends", "gold:4: the word"),
        (
            conllu("1 d", "2 e", "3 thé"),
            "out:2: the word is 'e' (with U+0065)",
            "gold:1: the token",
        ),
        (conllu("1 du", "2 th\u200bé"), "out:2: the word is 'th\\u200bé' (with U+200B)", "gold:4:"),
        (FRENCH + conllu("1 more"), "out:6: the word is 'more'", "gold:4: the gold file ends"),
        ("", "the predicted file ends before its first word", "gold:1: the token is 'du'"),
        (conllu("1 du", "2 \u00a0", "3 thé"), "out:2: the form is only white space", ""),
    ],
)
def test_another_text_is_refused_with_both_places(predicted, here, there):
    gold, predicted = (
        list(parse_conll(enumerate(text.split("\n"), 1), name))
        for text, name in ((FRENCH, "gold"), (predicted, "out"))
    )
    with pytest.raises(HierparseError) as error:
        evaluate(gold, predicted)
    assert here in str(error.value) and there in str(error.value)
