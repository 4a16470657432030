import json

import pytest

import hierparse
from hierparse.commands import main
from hierparse.treebank.conll import read_treebank
from tests.support import ROOT, STORED, TINY, TRAIN, metrics_of, record_of, run, train


def info(capsys, *model):
    capsys.readouterr()
    assert main(["info", *map(str, model), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_model_says_how_it_was_trained_and_names_no_folder(joint_archive, capsys):
    found, metrics = info(capsys, joint_archive), metrics_of(joint_archive)
    assert (found["train"], found["dev"]) == (["train.conllu"], ["dev.conllu"])
    assert (found["version"], found["tokenizer"], found["needs"]) == (
        hierparse.__version__,
        True,
        [],
    )
    assert found["scores"]["LAS"] == round(metrics["best_validation_LAS"], 2)
    assert found["scores"]["Words"] == round(metrics["tokenizer_validation_Words"], 2)
    assert set(found["labels"]["upos"]) == {
        t for s in read_treebank(TRAIN) for t in s.column("upos")
    }
    assert str(ROOT) not in record_of(joint_archive).to_line()
    assert main(["info", str(joint_archive.parent)]) == 0
    assert "predicts      upos, xpos, feats, lemma, head, deprel\n" in capsys.readouterr().out


def test_a_config_and_an_export_set_what_only_people_know(tmp_path, capsys):
    described = {"type": "hierparse_description", "language": "en", "note": "first"}
    archive = train(TINY, tmp_path / "run", {"trainer.callbacks": [described]})
    arguments = ["-o", str(tmp_path / "export"), "--licence", "CC0", "--note", "második"]
    assert main(["export", str(archive), *arguments]) == 0
    found = info(capsys, tmp_path / "export")
    assert [found[key] for key in ("language", "licence", "note")] == ["en", "CC0", "második"]


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("tagger.tar.gz", "upos xpos feats"),
        ("segment_parser.tar.gz", "head deprel"),
        ("export.hierparse", "upos xpos feats head deprel"),
    ],
)
def test_a_model_of_version_1_shows_what_it_has(name, columns, capsys):
    found = info(capsys, STORED / name)
    assert set(found["predicts"]) == set(columns.split()) and not found["tokenizer"]


def test_it_needs_no_torch_and_so_unpickles_no_weights():
    script = (
        "import sys; from hierparse.commands import main\n"
        "assert main(['info', sys.argv[1]]) == 0 and 'torch' not in sys.modules"
    )
    assert "nsubj" in run("python", "-c", script, STORED / "recipe.tar.gz").stdout
