"""The shipped configs, trained as `allennlp train` trains them."""

import json
import re
import time

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.oracles import is_tree
from tests.support import (
    CONFIGS,
    DEV,
    FULL_WIDTH,
    LOOPBACK,
    QUICK,
    ROOT,
    TINY,
    TRAIN,
    allennlp,
    edited,
    metrics_of,
    run,
    sentence,
    start_training,
    train,
)

OURS = sorted(
    str(path.relative_to(CONFIGS))
    for path in CONFIGS.rglob("*.jsonnet")
    if path.parent.name != "studies"
    and not path.name.startswith(
        ("bilm", "finetune", "multilingual", "review", "stock_parser", "tokenizer")
    )
)


@pytest.mark.parametrize("config", OURS)
def test_an_archive_needs_none_of_its_files_and_scores_as_in_training(
    config, shipped_archive, tmp_path
):
    archive = shipped_archive(config)

    allennlp("evaluate", archive, DEV, "--output-file", tmp_path / "scores.json")
    evaluated, trained = json.loads((tmp_path / "scores.json").read_text()), metrics_of(archive)
    gold = list(read_treebank(DEV))
    parsed = evaluate(gold, list(Parser.load(archive).annotate(gold)))
    metric = "UPOS" if "tagger" in config else "UAS"
    assert evaluated["loss"] == pytest.approx(trained["best_validation_loss"], rel=1e-4)
    assert evaluated[metric] == parsed[metric] == trained[f"best_validation_{metric}"]


def test_the_default_learns(joint_archive):
    metrics = metrics_of(joint_archive)
    assert metrics["best_validation_LAS"] > 70 and metrics["best_validation_UPOS"] > 80
    assert metrics["best_validation_UFeats"] > 75 and metrics["best_validation_Lemmas"] > 85


def test_the_segment_parser_learns_through_its_margin_loss(tmp_path):
    overrides = {
        "trainer.num_epochs": 24,
        "data_loader": {"batch_size": 3},
        "model.warm_up_steps": 10,
    }
    archive = train(
        "wang_chang/hierarchical.jsonnet", tmp_path / "run", overrides, width=FULL_WIDTH
    )
    assert metrics_of(archive)["validation_LAS"] > 70
    assert load_archive(archive).model.warm_up_left == 0


@pytest.mark.parametrize("config", ["stock_parser", "stock_parser_our_embedders"])
def test_the_stock_parser_trains(config, tmp_path):
    import allennlp_models.structured_prediction  # noqa: F401

    overrides = QUICK | {"trainer.num_epochs": 3, "model.encoder.hidden_size": 32}
    archive = train(f"allennlp_models/{config}.jsonnet", tmp_path / "run", overrides)
    first = json.loads((archive.parent / "metrics_epoch_0.json").read_text())
    assert metrics_of(archive)["validation_loss"] < first["validation_loss"]
    allennlp("evaluate", archive, DEV, "--output-file", tmp_path / "scores.json")
    assert (
        json.loads((tmp_path / "scores.json").read_text())["LAS"]
        == metrics_of(archive)["best_validation_LAS"]
    )


def test_each_parser_takes_the_others_embedders(tmp_path, bilm_archive):
    (tmp_path / "biaffine.jsonnet").write_text(
        f"(import '{CONFIGS}/default.jsonnet') + "
        f"{{ input:: (import '{CONFIGS}/lib/inputs.libsonnet').hierarchical_lstm(self.parts) }}"
    )
    (tmp_path / "segment.jsonnet").write_text(
        f"local inputs = import '{CONFIGS}/lib/inputs.libsonnet';"
        f"(import '{CONFIGS}/wang_chang/basic.jsonnet') + "
        f"{{ parts+:: {{ elmo: inputs.elmo('{bilm_archive}') }},"
        " model+: { encoder: { type: 'gru', hidden_size: 8 } } }"
    )
    for name in ("biaffine", "segment"):
        model = train(tmp_path / f"{name}.jsonnet", tmp_path / name)
        (parsed,) = Parser.load(model).parse([["Owls", "never", "bark"]])
        assert is_tree([token["head"] for token in parsed])
    # An initializer that matches every parameter must leave the frozen ones alone.
    weights = load_archive(model).model.state_dict()
    (frozen,) = [w for name, w in weights.items() if name.endswith("bilm.layers.0.projection")]
    assert torch.equal(frozen, load_archive(bilm_archive).model.bilm.layers[0].projection)


@pytest.mark.parametrize("config", ["default.jsonnet", "wang_chang/hierarchical.jsonnet"])
def test_labels_first_seen_in_dev_are_errors(config, tmp_path):
    dev = edited(DEV, tmp_path / "dev", upos="NEW", xpos="NEW", deprel="new")
    metrics = metrics_of(train(config, tmp_path / "run", DEV_PATH=dev))
    assert metrics["validation_LAS"] == metrics.get("validation_UPOS", 0) == 0


def test_a_blank_column_is_not_learned_and_not_touched(tmp_path):
    archive = train(
        "default.jsonnet", tmp_path / "run", TRAIN_PATH=edited(TRAIN, tmp_path / "t", xpos="_")
    )
    assert "validation_XPOS" not in metrics_of(archive)
    gold = list(read_treebank(DEV))
    assert evaluate(gold, list(Parser.load(archive).annotate(gold)))["XPOS"] == 100


@pytest.mark.parametrize("blank", [["upos", "feats"], ["upos", "xpos", "feats", "lemma"]])
def test_a_treebank_without_upos_or_any_tags_trains(blank, tmp_path):
    path = edited(TRAIN, tmp_path / "t", **dict.fromkeys(blank, "_"))
    archive = train("compact.jsonnet", tmp_path / "run", TRAIN_PATH=path, DEV_PATH=path)
    (parsed,) = Parser.load(archive).annotate([sentence("Owls hunt")])
    columns = ["upos", "xpos", "feats", "lemma", "head"]
    assert [name for name in columns if parsed.column(name) == ["_", "_"]] == blank


def test_no_features_is_learned_in_a_treebank_without_upos(tmp_path):
    path = edited(TRAIN, tmp_path / "t", upos="_")
    overrides = QUICK | {"trainer.num_epochs": 16}
    overrides["trainer.learning_rate_scheduler.warmup_steps"] = 2
    archive = train("compact.jsonnet", tmp_path / "run", overrides, width=96, TRAIN_PATH=path)
    (parsed,) = Parser.load(archive).annotate([sentence("The dog sleeps .")])
    assert [feats == "_" for feats in parsed.column("feats")] == [False, False, False, True]


@pytest.mark.parametrize("variable", ["TRAIN_PATH", "DEV_PATH"])
@pytest.mark.parametrize("config", ["compact.jsonnet", "bilm_cpu.jsonnet"])
def test_an_empty_file_is_named(config, variable, tmp_path):
    (tmp_path / "empty").write_text("\n")
    with pytest.raises(InputError, match="empty: the file has no sentences"):
        train(config, tmp_path / "run", {"trainer.num_epochs": 1}, **{variable: tmp_path / "empty"})


def test_training_data_without_trees_is_refused(tmp_path):
    without_trees = edited(TRAIN, tmp_path / "t", head="_", deprel="_")
    with pytest.raises(ConfigurationError, match="no trees"):
        train("default.jsonnet", tmp_path / "run", TRAIN_PATH=without_trees)


def test_a_cycle_in_training_data_is_named(tmp_path):
    (tmp_path / "t").write_text(TRAIN.read_text().replace("0\troot", "2\troot", 1))
    with pytest.raises(InputError, match="t:4: the heads form a cycle: 2 -> 3 -> 2"):
        train("default.jsonnet", tmp_path / "run", TRAIN_PATH=tmp_path / "t")


@pytest.fixture(params=["default.jsonnet", "bilm_cpu.jsonnet"])
def job(request, raw_text):
    """A config, its variables, the metric that it reports, and its loader with small batches."""
    config = CONFIGS / request.param
    if request.param == "default.jsonnet":
        loader = {"type": "hierparse_swapping", "batch_size": 16}
        return config, {"TRAIN_PATH": TRAIN, "DEV_PATH": DEV}, "LAS", loader
    return config, {"TRAIN_PATH": raw_text, "DEV_PATH": raw_text}, "perplexity", {"batch_size": 16}


def test_a_killed_run_recovers(job, tmp_path):
    config, variables, metric, loader = job
    overrides, run = {"trainer.num_epochs": 16, "data_loader": loader}, tmp_path / "run"
    process = start_training(config, run, overrides, **variables)
    while process.is_alive() and not (run / "metrics_epoch_2.json").exists():
        time.sleep(0.002)
    process.kill(), process.join()
    assert (run / "metrics_epoch_2.json").exists() and not (run / "model.tar.gz").exists()
    first = (run / "metrics_epoch_0.json").read_text()
    archive = train(config, run, overrides, recover=True, **variables)
    assert (run / "metrics_epoch_0.json").read_text() == first
    assert metrics_of(archive)["epoch"] == 15
    assert metrics_of(archive)["validation_loss"] < json.loads(first)["validation_loss"]
    assert f"best_validation_{metric}" in metrics_of(archive)


DOCUMENTED_OVERRIDES = re.findall(
    r"\| `-o '(.*?)'`", (ROOT / "docs/training.md").read_text("utf-8")
)


@pytest.mark.parametrize("overrides", [o for o in DOCUMENTED_OVERRIDES if "distributed" not in o])
def test_each_documented_override_trains(overrides, tmp_path):
    archive = train(TINY, tmp_path / "run", json.loads(overrides))
    assert metrics_of(archive)["epoch"] + 1 == json.loads(overrides).get("trainer.num_epochs", 6)
    assert 0 <= metrics_of(archive)["best_validation_LAS"] <= 100


def test_two_processes_train_together(job, tmp_path):
    config, variables, metric, loader = job
    documented = next(o for o in DOCUMENTED_OVERRIDES if "distributed" in o)
    overrides = QUICK | json.loads(documented.replace("[0, 1]", "[-1, -1]"))
    overrides |= {"data_loader": loader, "validation_data_loader": {"batch_size": 1}}
    if metric == "LAS":
        # One process has a batch of dev more than the other.
        write_treebank(list(read_treebank(DEV))[:5], tmp_path / "dev.conllu")
        variables = variables | {"DEV_PATH": tmp_path / "dev.conllu"}
        start_training(config, tmp_path / "run", overrides, **variables).join()
    else:  # by the real command, each of whose processes must find the plugin by itself
        arguments = "train", config, "-s", "run", "-o", json.dumps(overrides)
        environment = variables | {"GLOO_SOCKET_IFNAME": LOOPBACK}
        run("allennlp", *arguments, environment=environment, cwd=tmp_path)
    archive = tmp_path / "run/model.tar.gz"
    allennlp("evaluate", archive, variables["DEV_PATH"], "--output-file", tmp_path / "scores.json")
    alone = json.loads((tmp_path / "scores.json").read_text())[metric]
    assert metrics_of(archive)[f"best_validation_{metric}"] == pytest.approx(alone, rel=1e-4)
