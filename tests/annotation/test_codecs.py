"""Scores that favour a codec's own targets must decode to the gold column."""

import json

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


def test_the_loss_is_the_sum_of_a_softmax_for_each_decision():
    torch.manual_seed(0)
    scores, options = torch.randn(1, 3, 5), torch.tensor([[4, 0, NO_LABEL], [1, 2, 3]])
    gold = torch.tensor([[[1, 2], [NO_LABEL, NO_LABEL], [0, 0]]])
    first, second = scores[0][:, [4, 0]].log_softmax(-1), scores[0, :, 1:4].log_softmax(-1)
    expected = -(first[0, 1] + second[0, 2] + first[2, 0] + second[2, 0]) / 2
    torch.testing.assert_close(decision_loss(scores, Decisions(gold, options)), expected)
