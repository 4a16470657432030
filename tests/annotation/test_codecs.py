"""Scores that favour a codec's own targets must decode to the gold column."""

import json
import random

import numpy as np
import pytest
import torch

from hierparse.annotation.codecs import KINDS, codec_from_settings
from hierparse.annotation.codecs.codec import NO_LABEL, Decisions
from hierparse.modules.losses import decision_loss
from hierparse.treebank.conll import read_treebank
from tests.support import TRAIN, sentence


def learn(kind, column, sentences):
    """As it comes back from a record."""
    entries = [entry for s in sentences for entry in KINDS[kind].entries(s, column)]
    codec = KINDS[kind].learn(column, list(dict.fromkeys(entries)), has_upos=True)
    return codec and codec_from_settings(json.loads(json.dumps(codec.to_settings())))


def scores_for(codec, sentences):
    scores = np.zeros((len(sentences), max(map(len, sentences)), len(codec)), dtype=np.float32)
    for part in codec.targets(sentences):
        options = np.arange(len(codec)) if part.options is None else part.options
        options = np.broadcast_to(options, (*part.gold.shape, options.shape[-1]))
        for place in zip(*np.nonzero(part.gold != NO_LABEL), strict=True):
            scores[(*place[:2], options[place][part.gold[place]])] = 100
    return scores


def round_trip(codec, sentences):
    decoded = codec.decode(scores_for(codec, sentences), sentences)
    return [row[: len(s)] for row, s in zip(decoded, sentences, strict=True)]


@pytest.mark.parametrize(
    ("kind", "column"), [("labels", "xpos"), ("features", "feats"), ("lemma_rules", "lemma")]
)
def test_the_targets_decode_to_the_gold_column(kind, column):
    gold = list(read_treebank(TRAIN))
    assert round_trip(learn(kind, column, gold), gold) == [s.column(column) for s in gold]
    assert learn(kind, column, [sentence("a b", upos="X X")]) is None


@pytest.mark.parametrize("treebank", ["tr_imst", "la_udante", "cop_scriptorium"])
def test_nearly_every_real_lemma_is_within_reach(treebank, data):
    gold = list(read_treebank(data / "treebanks" / treebank / "train.conllu"))[:200]
    found = sum(round_trip(learn("lemma_rules", "lemma", gold), gold), [])
    expected = [lemma for s in gold for lemma in s.column("lemma")]
    assert np.mean([a == b for a, b in zip(found, expected, strict=True) if b != "_"]) > 0.995


def test_features_make_a_combination_that_training_lacks_in_the_order_of_ud():
    seen = sentence("a b", upos="X X", feats="Number=Plur|Number[psor]=Sing Case=Acc|NumType=Ord")
    codec = learn("features", "feats", [seen])
    first, second = scores_for(codec, [seen])[0]
    absent = codec.targets([seen])[1].options[:, 0]
    both = first + second
    both[absent] = 0
    assert codec.decode(both[None, None], []) == [
        ["Case=Acc|Number=Plur|Number[psor]=Sing|NumType=Ord"]
    ]


def test_an_edit_and_a_casing_carry_over_to_unseen_words():
    seen = sentence("Parisban Kertben İZMİRDE gelaufen", lemma="Paris kert İzmir laufen")
    unseen = sentence("McCoyban Rétben İSTANBULDE gefahren")
    codec = learn("lemma_rules", "lemma", [seen])
    assert codec.decode(scores_for(codec, [seen]), [unseen]) == [
        ["McCoy", "rét", "İstanbul", "fahren"]
    ]


def test_a_word_that_training_lacks_has_a_target_if_an_edit_fits():
    codec = learn("lemma_rules", "lemma", [sentence("dogs", lemma="dog")])
    unseen = sentence("Cats went", lemma="cat go")
    assert round_trip(codec, [unseen])[0][0] == "cat"
    assert codec.targets([unseen])[0].gold[0, 1] == NO_LABEL


def test_an_addition_carries_over_only_if_two_words_showed_it():
    seen = sentence("ama porta becaus", lemma="amare portare because")
    codec, unseen = (
        learn("lemma_rules", "lemma", [seen]),
        sentence("canta hous", lemma="cantare house"),
    )
    assert round_trip(codec, [seen]) == [seen.column("lemma")]
    assert round_trip(codec, [unseen]) == [["cantare", "hous"]]


def test_no_scores_change_the_value_of_an_unseen_number():
    thousands = [f"{number},000" for number in range(11, 31)]
    forms = " ".join([*thousands, "07", "09", "2"])
    lemmas = " ".join([*thousands, "7", "9", "two"]).replace(",", "")
    seen, unseen = sentence(forms, lemma=lemmas), sentence("45,000 0.5", lemma="45000 0.5")
    codec = learn("lemma_rules", "lemma", [seen])
    assert codec.respellings == {}
    assert round_trip(codec, [seen]) == [seen.column("lemma")]
    for scores in np.random.default_rng(0).normal(0, 20, (50, 1, 2, len(codec))):
        large, small = codec.decode(scores, [unseen])[0]
        assert large in ("45,000", "45000") and small == "0.5"


def test_a_spelling_convention_of_lemmas_is_learned():
    stems = [f"{a}v{b}" for a in "aeio" for b in "aeio"]
    seen = sentence(" ".join(stems), lemma=" ".join(stems).replace("v", "u"))
    codec = learn("lemma_rules", "lemma", [seen])
    assert codec.decode(np.zeros((1, 1, len(codec))), [sentence("vivus")]) == [["uiuus"]]


def test_no_scores_give_an_empty_or_placeholder_lemma_or_change_an_address():
    seen = sentence("dogs as x_s is xq b", lemma="dog a x be UNKNOWN _")
    codec, generator = learn("lemma_rules", "lemma", [seen]), random.Random(0)
    addresses = ["https://Example.org/Dogs", "Ann@example.dogs", "o" * 10_000 + "s"]
    forms = ["".join(generator.choices("sSx_ia İ", k=generator.randint(1, 3))) for _ in range(500)]
    forms = [*addresses, *(form for form in forms if form == form.strip() != "_"), "axq"]
    given = sentence("a").from_words(forms)
    scores = 100 * np.random.default_rng(0).normal(size=(1, len(forms), len(codec)))
    (lemmas,) = codec.decode(scores, [given])
    assert lemmas[:3] == addresses
    assert all(lemma == lemma.strip() not in ("", "_") for lemma in lemmas)
    assert not any("unknown" in lemma.lower() for lemma in lemmas)


def test_the_loss_is_the_sum_of_a_softmax_for_each_decision():
    torch.manual_seed(0)
    scores, options = torch.randn(1, 3, 5), torch.tensor([[4, 0, NO_LABEL], [1, 2, 3]])
    gold = torch.tensor([[[1, 2], [NO_LABEL, NO_LABEL], [0, 0]]])
    first, second = scores[0][:, [4, 0]].log_softmax(-1), scores[0, :, 1:4].log_softmax(-1)
    expected = -(first[0, 1] + second[0, 2] + first[2, 0] + second[2, 0]) / 2
    torch.testing.assert_close(decision_loss(scores, Decisions(gold, options)), expected)
