"""What a researcher adds to a shipped config must reach the model as it was given."""

import json

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import Model, load_archive
from allennlp.modules.elmo import _ElmoBiLm

from hierparse import Parser
from hierparse.commands.info import describe
from hierparse.treebank.conll import read_treebank
from tests.pretrained import make_original_elmo
from tests.support import (
    CONFIGS,
    DEV,
    QUICK,
    TRAIN,
    allennlp,
    edited,
    load_config,
    metrics_of,
    sentence,
    shrink,
    train,
)

ALL = sorted(
    str(path.relative_to(CONFIGS))
    for path in CONFIGS.rglob("*.jsonnet")
    if path.parent.name != "studies"
)
WITHOUT_PARTS = [name for name in ALL if name.startswith(("bilm", "finetune", "tokenizer"))]
PARTS = "model.text_field_embedder.token_embedders.tokens.parts"
AS_ONE_SMALL_LANGUAGE = {
    "dataset_reader.type": "hierparse_treebank",
    "vocabulary": {},
    f"{PARTS}.transformer.layers": 2,
    f"{PARTS}.transformer.means": [[1], [2]],
}
DOG = [0, 2, 0]  # its vector in `vectors_path`


def extended(config, addition, folder):
    path = folder / "extended.jsonnet"
    path.write_text(
        f"(import '{CONFIGS / config}') + {json.dumps(addition)}".replace('"PARTS":', "parts+::")
    )
    return path


def built(config, overrides=None, **variables):
    """A model as it stands before its first step, and a batch for it."""
    params = load_config(config, overrides, **variables)
    shrink(params.params)
    instances = list(DatasetReader.from_params(params["dataset_reader"]).read(TRAIN))
    vocab = Vocabulary.from_params(params["vocabulary"], instances=instances)
    model = Model.from_params(params["model"], vocab=vocab)
    return model, next(iter(SimpleDataLoader(instances[:4], 4, vocab=vocab)))


def weights_named(model, part):
    """By the rest of their names."""
    marker = f"token_embedder_{part}."
    return {name.partition(marker)[2]: w for name, w in model.named_parameters() if marker in name}


@pytest.fixture
def variables(vectors_path, fasttext_path, bilm_archive, transformer_path):
    elmo = dict.fromkeys(["ELMO_PATH", "WORD_ELMO_PATH"], bilm_archive)
    others = {"SILVER_PATH": TRAIN, "MODEL_PATH": "", "TRANSFORMER": transformer_path}
    return {"VECTORS_PATH": vectors_path, "FASTTEXT_PATH": fasttext_path, **elmo, **others}


@pytest.mark.parametrize("config", [name for name in ALL if name not in WITHOUT_PARTS])
def test_an_added_part_is_read_and_keeps_its_pretrained_weights(
    config, variables, vectors_path, tmp_path
):
    import allennlp_models.structured_prediction  # noqa: F401

    stock = {"type": "embedding", "embedding_dim": 3, "pretrained_file": str(vectors_path)}
    part = {"indexer": {"type": "single_id", "lowercase_tokens": True}, "embedder": stock}
    overrides = AS_ONE_SMALL_LANGUAGE if config.startswith("multilingual") else {}
    path = extended(config, {"PARTS": {"mine": part}}, tmp_path)
    model, batch = built(path, overrides, **variables)

    table = weights_named(model, "mine")["weight"]
    assert table[model.vocab.get_token_index("dog")].tolist() == DOG
    embedded = model.eval().text_field_embedder(batch["words"])
    (gradient,) = torch.autograd.grad(embedded.square().sum(), table)
    assert gradient.any()


@pytest.mark.parametrize("config", WITHOUT_PARTS)
def test_a_config_without_inputs_refuses_a_part(config, variables, tmp_path):
    with pytest.raises(RuntimeError, match="takes no `parts`"):
        load_config(extended(config, {"PARTS": {"mine": {}}}, tmp_path), **variables)


def test_wang_and_changs_initialiser_spares_all_that_was_loaded(vectors_path, tmp_path):
    files = {
        "options_file": str(make_original_elmo(tmp_path) / "toy_options.json"),
        "weight_file": str(tmp_path / "toy_weights.hdf5"),
    }
    frozen = {"embedding_dim": 3, "pretrained_file": str(vectors_path), "trainable": False}
    parts = {
        "elmo": {
            "indexer": "elmo_characters",
            "embedder": {"type": "elmo_token_embedder", **files},
        },
        # A loaded part may even take the name of one of the paper's.
        "characters": {"indexer": "single_id", "embedder": {"type": "embedding", **frozen}},
    }
    words = f"{PARTS}.words"
    overrides = {f"{words}.pretrained_file": str(vectors_path), f"{words}.embedding_dim": 3}
    config = extended("wang_chang/hierarchical.jsonnet", {"PARTS": parts}, tmp_path)
    model, _ = built(config, overrides)

    dog = model.vocab.get_token_index("dog")
    assert weights_named(model, "characters")["weight"][dog].tolist() == DOG
    assert weights_named(model, "words")["embedding.weight"][dog].tolist() == DOG
    loaded = weights_named(model, "elmo")
    for name, weight in _ElmoBiLm(**files).named_parameters():
        assert torch.equal(loaded[f"_elmo._elmo_lstm.{name}"], weight)


def test_wang_and_changs_own_weights_start_in_the_papers_ranges():
    model, _ = built("wang_chang/hierarchical.jsonnet")
    for name, weight in model.named_parameters():
        reach = 0.3 if name.endswith("embedding.weight") else 0.05
        assert reach / 2 < weight.abs().max() <= reach, name


def test_with_pretrained_vectors_every_word_that_has_one_is_known(shipped_archive):
    archive = load_archive(shipped_archive("wang_chang/pretrained.jsonnet"))
    # No fixture has these words, and only the first two have a vector.
    instance = archive.dataset_reader.text_to_instance(sentence("zebra Zebra yak gnu"))
    archive.dataset_reader.apply_token_indexers(instance)
    (batch,) = SimpleDataLoader([instance], 1, vocab=archive.model.vocab)
    embedder = archive.model.eval().text_field_embedder.token_embedder_tokens
    *_, (vectors,) = embedder.embed_parts(batch["words"]["tokens"])
    zebra, capitalised, yak, gnu = vectors
    assert torch.equal(zebra, capitalised) and torch.equal(yak, gnu)
    assert not torch.allclose(zebra, yak)


@pytest.mark.parametrize("config", ["tagger", "parser_elmo"])
def test_lius_configs_do_without_vectors(config, variables):
    model, _ = built(f"liu2019/{config}.jsonnet", **variables | {"VECTORS_PATH": ""})
    assert weights_named(model, "words") and not weights_named(model, "vectors")


@pytest.mark.parametrize(
    ("config", "variable"),
    [
        ("elmo", "ELMO_PATH"),
        ("distill", "SILVER_PATH"),
        ("bilm_cpu", "DEV_PATH"),
        ("compact", "TRAIN_PATH"),
        ("liu2019/tagger_elmo", "ELMO_PATH"),
        ("liu2019/table5_word2vec", "VECTORS_PATH"),
        ("liu2019/table5_fasttext", "FASTTEXT_PATH"),
        ("liu2019/table5_word_elmo", "WORD_ELMO_PATH"),
        ("wang_chang/pretrained", "VECTORS_PATH"),
    ],
)
def test_an_empty_variable_that_is_needed_is_named(config, variable, variables):
    with pytest.raises(RuntimeError, match=f"{variable} is empty"):
        load_config(f"{config}.jsonnet", **variables | {variable: ""})


@pytest.mark.parametrize(
    ("config", "columns"), [("wang_chang/pos", ["xpos"]), ("liu2019/parser", ["upos", "xpos"])]
)
def test_a_model_that_takes_tags_refuses_to_train_without_any(config, columns, tmp_path):
    path = edited(TRAIN, tmp_path / "train", **dict.fromkeys(columns, "_"))
    with pytest.raises(ConfigurationError, match="XPOS tags as input, and the training data has"):
        train(f"{config}.jsonnet", tmp_path / "run", TRAIN_PATH=path, VECTORS_PATH="")


def test_a_parser_that_lacks_one_of_its_two_columns_says_so(tmp_path):
    path = edited(TRAIN, tmp_path / "train", xpos="_")
    train("liu2019/parser.jsonnet", tmp_path / "run", TRAIN_PATH=path, VECTORS_PATH="")
    assert "The training data has no XPOS" in (tmp_path / "run/out.log").read_text()


def test_a_run_that_ends_in_its_warm_up_says_so(segment_archive, tmp_path):
    (warning,) = metrics_of(segment_archive)["warnings"]
    assert "never trained on the margin loss" in warning
    assert describe(segment_archive)["warnings"] == [warning]
    assert warning in segment_archive.with_name("out.log").read_text()
    past = train("wang_chang/basic.jsonnet", tmp_path / "run", QUICK | {"model.warm_up_steps": 0})
    assert "warnings" not in metrics_of(past) and "warnings" not in describe(past)


@pytest.mark.parametrize("kind", ["joint", "segment"])
def test_allennlp_evaluate_writes_its_predictions(kind, request, tmp_path):
    archive, path = request.getfixturevalue(f"{kind}_archive"), tmp_path / "predictions.jsonl"
    allennlp("evaluate", archive, DEV, "--predictions-output-file", path)
    batches = list(map(json.loads, path.read_text().splitlines()))
    written = {pair for b in batches for pair in zip(b["sentences"], b["conllu"], strict=True)}
    gold = list(read_treebank(DEV))
    parsed = zip(gold, Parser.load(archive).annotate(gold), strict=True)
    assert written == {(given.to_conllu(), predicted.to_conllu()) for given, predicted in parsed}
