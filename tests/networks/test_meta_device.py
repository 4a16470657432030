"""Tensors on the `meta` device hold no values, so any step that waits for one raises."""

import pytest
import torch
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device

from hierparse.models.targets import column_targets, tree_targets
from tests.support import TRAIN, load_config

META = torch.device("meta")


def on_meta(config, **variables):
    """The model, and a batch as its embedded words, their lengths and the sentences."""
    params = load_config(config, **variables)
    reader = DatasetReader.from_params(params["dataset_reader"])
    instances = list(reader.read(TRAIN))[:3]
    for instance in instances:
        reader.apply_token_indexers(instance)
    vocab, batch = Vocabulary.from_instances(instances), Batch(instances)
    batch.index_instances(vocab)
    model = Model.from_params(params["model"], vocab=vocab).to(META)
    inputs = move_to_device(batch.as_tensor_dict(), META)
    lengths = torch.tensor(list(map(len, inputs["sentences"])), device=META)
    return model, model.text_field_embedder(inputs["words"]), lengths, inputs["sentences"]


def assert_trains_every_weight(model, loss):
    loss.backward()
    assert loss.is_meta and loss.shape == ()
    assert [n for n, p in model.named_parameters() if p.requires_grad and p.grad is None] == []


def test_the_biaffine_network():
    model, words, lengths, sentences = on_meta("default.jsonnet")
    tree = tree_targets(model.relations, sentences, META)
    columns = column_targets(model.annotator.tags, sentences, META)
    assert set(columns) == {"upos", "xpos", "feats", "lemma"}
    loss = model.network.loss(model.network(words, lengths), tree, columns, smoothing=0.1)
    assert_trains_every_weight(model, loss)


def test_the_tagger_network(vectors_path):
    model, words, lengths, sentences = on_meta("liu2019/tagger.jsonnet", VECTORS_PATH=vectors_path)
    targets = column_targets(model.annotator.tags, sentences, META)
    assert_trains_every_weight(model, model.network.loss(model.network(words, lengths), targets))


@pytest.mark.parametrize("warming_up", [False, True])
def test_the_segment_network(warming_up):
    model, words, lengths, sentences = on_meta("wang_chang/hierarchical.jsonnet")
    network, targets = model.network, tree_targets(model.relations, sentences, META)
    terms = network(words, lengths)
    arcs = network.arcs(terms, torch.zeros(2, len(model.relations), device=META))
    if warming_up:
        loss, _ = network.warm_up_loss(terms, targets, lengths, 0.3)
    else:
        trees = targets.heads.clamp(min=0), arcs[:, 1:].argmax(-1)
        loss = network.loss(terms, targets, trees, lengths, 0.3)
    assert_trains_every_weight(model, loss)


def test_waiting_for_the_device_would_be_noticed():
    with pytest.raises((RuntimeError, NotImplementedError)):
        int(torch.ones(2, device=META).max())
