"""Models and configs that users wrote against a release still train and parse."""

import json

import _jsonnet
import pytest

import tests.stored.own_model  # noqa: F401
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank
from tests.oracles import is_tree
from tests.stored.make import STORED
from tests.support import CONFIGS, DEV, metrics_of, train

RELEASED = STORED / "config"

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

# What a user's config could say on top of the files that `hierparse configs` wrote.
USER_CONFIGS = [
    "(import 'lib/recipe.libsonnet') + (import 'lib/swapping.libsonnet') + { dropout:: 0.1 }",
    "(import 'lib/joint.libsonnet') { parts+:: { upos: inputs.tags('upos', 5) } }",
    "(import 'lib/wang_chang.libsonnet') { parts:: ['words', 'upos'] }",
    "(import 'wang_chang/hierarchical.jsonnet') { parts:: ['characters'] }",
    "(import 'wang_chang/pos.jsonnet') { available+:: { a: inputs.words(3) }, parts+:: ['a'] }",
    "(import 'lib/liu2019.libsonnet').tagger { terms+:: { more: inputs.words(100) } }",
]


@pytest.mark.parametrize("library", [RELEASED, CONFIGS], ids=["released", "current"])
def test_a_users_model_and_embedder_learn_and_parse(library, tmp_path):
    (tmp_path / "own.jsonnet").write_text(OWN_MODEL.replace("LIB", str(library)))
    archive = train(tmp_path / "own.jsonnet", tmp_path / "run", {})
    gold = list(read_treebank(DEV))
    scores = evaluate(gold, list(Parser.load(archive).annotate(gold)))
    assert scores["LAS"] == metrics_of(archive)["best_validation_LAS"] > 40
    assert scores["UPOS"] == metrics_of(archive)["best_validation_UPOS"] > 60


@pytest.mark.parametrize("config", ["compact.jsonnet", "wang_chang/characters.jsonnet"])
def test_a_released_config_trains_and_parses(config, tmp_path):
    archive = train(RELEASED / config, tmp_path / "run")
    (parsed,) = Parser.load(archive).parse([["Owls", "never", "bark"]])
    assert is_tree([token["head"] for token in parsed])
    assert [token["lemma"] for token in parsed] == ["_"] * 3


@pytest.mark.parametrize("snippet", USER_CONFIGS)
def test_a_config_over_the_library_means_what_it_meant(snippet):
    def evaluated(library):
        text = f"local inputs = import 'lib/inputs.libsonnet'; {snippet}"
        variables = dict.fromkeys(["TRAIN_PATH", "DEV_PATH", "VECTORS_PATH"], "path")
        return json.loads(_jsonnet.evaluate_snippet(f"{library}/user", text, ext_vars=variables))

    assert evaluated(CONFIGS) == evaluated(RELEASED)
