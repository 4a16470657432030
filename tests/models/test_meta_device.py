"""Tensors on the `meta` device hold no values, so any step that waits for one raises."""

import pytest
import torch
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model

from hierparse.models import segment_parser
from hierparse.models.targets import tree_targets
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
    model, inputs = Model.from_params(params["model"], vocab=vocab), batch.as_tensor_dict()
    # An embedder may fetch its ids, to find the batch's distinct words.
    words = model.text_field_embedder(inputs["words"]).detach().to(META)
    del model.text_field_embedder
    lengths = torch.tensor(list(map(len, inputs["sentences"])), device=META)
    return model.to(META), words, lengths, inputs["sentences"]


def assert_trains_every_weight(model, loss):
    loss.backward()
    assert loss.is_meta and loss.shape == ()
    assert [n for n, p in model.named_parameters() if p.requires_grad and p.grad is None] == []


@pytest.mark.parametrize("config", ["default.jsonnet", "liu2019/tagger.jsonnet"])
def test_the_biaffine_parser_and_the_tagger(config, vectors_path):
    model, *batch = on_meta(config, VECTORS_PATH=vectors_path)
    assert_trains_every_weight(model, model.analyse(*batch).loss())


@pytest.mark.parametrize("warming_up", [False, True])
def test_the_segment_parser_between_its_decodings(warming_up, monkeypatch):
    model, words, lengths, sentences = on_meta("wang_chang/hierarchical.jsonnet")
    gold, terms = tree_targets(model.relations, sentences, META), model.score_words(words, lengths)
    arcs = model.analyse(words, lengths, sentences).arcs()
    trees = gold.heads.clamp(min=0), arcs[:, 1:].argmax(-1)
    monkeypatch.setattr(segment_parser, "_search_trees", lambda *_: trees)
    if warming_up:
        losses, _ = segment_parser.warm_up_loss(model.scorer, terms, gold, lengths, 0.3)
    else:
        losses = segment_parser.margin_loss(model.scorer, terms, gold, lengths, 0.3, "eisner")
    assert_trains_every_weight(model, losses.mean())
