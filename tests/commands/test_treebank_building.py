import json
import shutil

import pytest

from hierparse import Parser
from hierparse.annotation.codecs import CODECS
from hierparse.commands import main
from hierparse.evaluation.breakdowns import read_confidences, reliability
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, TRAIN, allennlp, assert_valid, metrics_of, record_of, sentence, train


@pytest.fixture(params=["joint_archive", "segment_archive", "joint_export"])
def model(request):
    return request.getfixturevalue(request.param)


def hierparse(*arguments):
    assert main(list(map(str, arguments))) == 0


def half_annotated(source, target):
    """Every other word loses all its annotation."""

    def thinned(s):
        columns = {name: s.column(name) for name in (*CODECS, "head", "deprel")}
        for values in columns.values():
            values[s.line % 2 :: 2] = ["_"] * len(values[s.line % 2 :: 2])
        return s.with_columns(columns)

    write_treebank(map(thinned, read_treebank(source)), target)
    return target


def test_the_options_together_give_valid_trees_around_the_input(model, tmp_path, caplog):
    given, out = half_annotated(DEV, tmp_path / "in.conllu"), tmp_path / "out.conllu"
    hierparse(
        "parse", "-m", model, given, "-o", out, "--confidence", "--keep-annotation", "--k-best", 2
    )
    if "wang_chang" not in str(model):  # which leaves the tags blank
        assert_valid(out)
    assert "not calibrated" not in caplog.text
    inputs = {tuple(s.column("form")): s for s in read_treebank(given)}
    results = list(read_treebank(out))
    assert len(inputs) < len(results) <= 2 * len(inputs)
    for result in results:
        before = inputs[tuple(result.column("form"))].words
        for old, new, confidence in zip(
            before, result.words, read_confidences(result), strict=True
        ):
            assert "wang_chang" in str(model) or new[2] != "_"
            assert new[6] != "_" and (old[6] == "_" or (old[:9], confidence) == (new[:9], 1))


def test_calibration_is_redone_in_place_and_changes_no_tree(model, tmp_path):
    copy = tmp_path / model.name
    shutil.copy(model, copy)
    hierparse("calibrate", TRAIN, "-m", copy, "-o", copy)
    before, after = (record_of(path).calibration for path in (model, copy))
    assert None not in (before, after) and before != after
    assert Parser.load(copy).parse_text("Owls eat it.") == Parser.load(model).parse_text(
        "Owls eat it."
    )


def test_the_predictor_and_the_library_take_the_same_options(joint_archive, tmp_path):
    request = {"words": ["The", "dog", "sleeps"], "head": [3, None, None]}
    options = {"confidence": True, "keep_annotation": True, "k_best": 3}
    (tmp_path / "in").write_text(json.dumps(request))
    arguments = [
        "--predictor-args",
        json.dumps(options),
        "--silent",
        "--output-file",
        tmp_path / "out",
    ]
    allennlp("predict", joint_archive, tmp_path / "in", *arguments)
    best = json.loads((tmp_path / "out").read_text())
    given = sentence("The dog sleeps", head="3 _ _").to_token_list()
    trees = Parser.load(joint_archive).parse([given], **options)
    for result, tree in zip([best, *best["alternatives"]], trees, strict=True):
        assert result["head"] == [token["head"] for token in tree] and result["head"][0] == 3
        assert result["confidence"] == [float(token["misc"]["Confidence"]) for token in tree]
        assert result["score"] == float(tree.metadata["score"])


def test_select_equals_sorting_everything(joint_export, tmp_path):
    hierparse("parse", "-m", joint_export, DEV, "--confidence", "-o", tmp_path / "all")
    ranked = sorted(
        read_treebank(tmp_path / "all"), key=lambda s: sum(read_confidences(s)) / len(s)
    )
    write_treebank(ranked[:1], tmp_path / "done")
    arguments = ["-n", 3, "--exclude", tmp_path / "done", "-o", tmp_path / "next"]
    hierparse("select", "-m", joint_export, DEV, DEV, *arguments)
    chosen = [s.column("form") for s in read_treebank(tmp_path / "next")]
    assert chosen == [s.column("form") for s in ranked[1:4]]


def test_reliability_and_its_plot(tmp_path):
    gold = sentence("a b c d", head="0 1 1 1", deprel="root x x:y x")
    misc = " ".join(f"Confidence={value}" for value in (1, 0.9, 0.25, 0.25))
    predicted = sentence("a b c d", head="0 1 1 1", deprel="root x x x", misc=misc)
    found = reliability([gold], [predicted])
    assert [tuple(row.values()) for row in found["bins"]] == [(2, 25, 50), (2, 95, 100)]
    assert found["error"] == 15
    paths = [tmp_path / name for name in ("gold", "predicted", "page")]
    write_treebank([gold], paths[0])
    write_treebank([predicted], paths[1])
    hierparse("report", *paths[:2], "--train", TRAIN, "-o", paths[2])
    assert "predicted: error 15.00" in paths[2].read_text("utf-8")


@pytest.mark.parametrize("config", ["compact", "liu2019/tagger", "wang_chang/characters"])
def test_training_on_partial_annotation(config, tmp_path, vectors_path):
    paths = {"TRAIN_PATH": half_annotated(TRAIN, tmp_path / "t")}
    paths |= {"DEV_PATH": half_annotated(DEV, tmp_path / "d"), "VECTORS_PATH": vectors_path}
    hierparse("check", "--partial", tmp_path / "t")
    overrides = {"trainer.num_epochs": 3, "data_loader": {"batch_size": 5}}
    if "wang" in config:
        overrides["model.warm_up_steps"] = 10
    archive = train(f"{config}.jsonnet", tmp_path / "run", overrides, **paths)
    metric, column = ("UPOS", "upos") if "tagger" in config else ("UAS", "head")
    gold = list(read_treebank(tmp_path / "d"))
    predicted = list(Parser.load(archive).annotate(gold))
    pairs = [
        (expected, found)
        for one, other in zip(gold, predicted, strict=True)
        for expected, found in zip(one.column(column), other.column(column), strict=True)
    ]
    assert "_" not in {found for _, found in pairs}
    right = [expected == found for expected, found in pairs if expected != "_"]
    assert metrics_of(archive)[f"best_validation_{metric}"] == pytest.approx(
        100 * sum(right) / len(right)
    )
