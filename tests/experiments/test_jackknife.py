import json
import shutil

import pytest

from hierparse.commands import main
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, QUICK, TINY, TRAIN


def jackknife(folder, train=TRAIN, folds=2, overrides=QUICK):
    options = {"--train": train, "--dev": DEV, "--test": DEV, "-o": folder, "--folds": folds}
    arguments = [str(part) for option in options.items() for part in option]
    return main(
        [
            "jackknife",
            str(TINY),
            *arguments,
            "--overrides",
            json.dumps(overrides),
        ]
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each half of train has a UPOS of its own, which shows who tagged it."""
    folder = tmp_path_factory.mktemp("jackknife")
    marked = (
        s.with_columns({"upos": ["FIRST" if k < 15 else "SECOND"] * len(s)})
        for k, s in enumerate(read_treebank(TRAIN))
    )
    (folder / "marked").write_text("".join(sentence.to_conllu() for sentence in marked))
    assert jackknife(folder / "out", folder / "marked") == 0
    return folder


def test_each_fold_is_tagged_by_the_others_and_keeps_its_trees(folder):
    tagged = list(read_treebank(folder / "out/train.conllu"))
    assert [set(s.column("upos")) for s in tagged] == [{"SECOND"}] * 15 + [{"FIRST"}] * 15
    for result, gold in zip(tagged, read_treebank(TRAIN), strict=True):
        assert [row[:3] + row[6:] for row in result.rows] == [
            row[:3] + row[6:] for row in gold.rows
        ]
    for split in ("dev", "test"):
        tags = {
            tag for s in read_treebank(folder / f"out/{split}.conllu") for tag in s.column("upos")
        }
        assert tags and tags <= {"FIRST", "SECOND"}


def test_each_fold_has_its_own_vocabulary(folder):
    first, second = (
        (folder / f"out/fold_{k}/run/vocabulary/tokens.txt").read_text().split() for k in (1, 2)
    )
    assert "farmer" not in second and "river" in second and "river" not in first


def test_it_resumes_and_refuses_other_data(folder, capsys):
    expected = (folder / "out/train.conllu").read_text()
    finished = (folder / "out/fold_1/run/model.tar.gz").stat().st_mtime_ns
    for lost in ("train.conllu", "fold_2/finished", "fold_2/run/model.tar.gz"):
        (folder / "out" / lost).unlink()
    shutil.rmtree(folder / "out/full")
    assert jackknife(folder / "out", folder / "marked") == 0
    assert (folder / "out/train.conllu").read_text() == expected
    assert (folder / "out/fold_1/run/model.tar.gz").stat().st_mtime_ns == finished
    assert jackknife(folder / "out", folder / "marked", folds=3) == 1
    assert "another config or other data" in capsys.readouterr().err


def test_it_will_not_overwrite_its_input(tmp_path, capsys):
    assert jackknife(tmp_path, shutil.copy(TRAIN, tmp_path)) == 1
    assert "is an input and would be lost" in capsys.readouterr().err


def test_a_corrected_config_takes_over_a_folder_in_which_nothing_trained(tmp_path, capsys):
    assert jackknife(tmp_path, overrides=QUICK | {"model.decoder": "typo"}) == 1
    assert "decoder must be one of" in capsys.readouterr().err
    assert jackknife(tmp_path) == 0


def test_overrides_are_not_taken_for_the_output_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        jackknife('{"trainer.patience": 2}')
    assert "go in --overrides" in capsys.readouterr().err and not any(tmp_path.iterdir())
