"""A model and an embedder of a user's own train and parse."""

import tests.models.own_model  # noqa: F401
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank
from tests.support import CONFIGS, DEV, metrics_of, train

OWN_MODEL = """
local inputs = import 'LIB/lib/inputs.libsonnet';
(import 'LIB/lib/base.libsonnet') {
  input:: inputs.concatenation({
    words: inputs.words(16),
    endings: {
      indexer: { type: 'hierparse_spelling' },
      embedder: { type: 'own_endings', pretrained_file: 's ly ed .' },
    },
  }),
  batch_words:: 60,
  model+: { type: 'own_parser', tagger: { encoder: { type: 'hierparse_bilstm', hidden_dim: 16 } } },
  trainer+: { num_epochs: 15, optimizer: { type: 'adam', lr: 0.02 } },
}
"""


def test_a_users_model_and_embedder_learn_and_parse(tmp_path):
    (tmp_path / "own.jsonnet").write_text(OWN_MODEL.replace("LIB", str(CONFIGS)))
    archive = train(tmp_path / "own.jsonnet", tmp_path / "run", {})
    gold = list(read_treebank(DEV))
    scores = evaluate(gold, list(Parser.load(archive).annotate(gold)))
    assert scores["LAS"] == metrics_of(archive)["best_validation_LAS"] > 40
    assert scores["UPOS"] == metrics_of(archive)["best_validation_UPOS"] > 60
