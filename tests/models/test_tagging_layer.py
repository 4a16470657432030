import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch.nn.functional import cross_entropy

from hierparse.data.fields import label_namespace
from hierparse.models.tagger import TaggingLayer
from tests.support import sentence


def layer_with(loss_weights):
    labels = {"upos": ["NOUN", "VERB"], "xpos": ["NNS", "VBP"]}
    vocab = Vocabulary(tokens_to_add={label_namespace(c): labels[c] for c in labels})
    encoder = {"type": "hierparse_bilstm", "hidden_dim": 2}
    params = Params({"encoder": encoder, "loss_weights": loss_weights})
    return TaggingLayer.from_params(params, vocab=vocab, input_dim=2)


def test_a_loss_weight_scales_its_own_column_only():
    layer = layer_with({"xpos": 0.25, "feats": 3})  # there are no FEATS to learn
    scores = {
        "upos": torch.tensor([[[1.0, 0], [3, 0]]]),
        "xpos": torch.tensor([[[0.0, 2], [0, 1]]]),
    }
    loss = layer.loss(scores, [sentence("Dogs bark", upos="NOUN VERB", xpos="NNS VBP")])
    upos, xpos = (cross_entropy(scores[column][0], torch.arange(2)) for column in scores)
    assert loss.item() == pytest.approx((upos + 0.25 * xpos).item())


@pytest.mark.parametrize("loss_weights", [{"lemmas": 0.5}, {"lemma": 0}, {"upos": -1}])
def test_a_misspelt_column_or_a_weight_that_would_not_train_it_is_refused(loss_weights):
    with pytest.raises(ConfigurationError, match="loss_weights must be positive and for some of"):
        layer_with(loss_weights)
