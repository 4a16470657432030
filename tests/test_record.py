import json
import shutil
import tarfile
from dataclasses import replace

import pytest

from hierparse import Parser
from hierparse.commands.calibrate import calibrate
from hierparse.errors import HierparseError
from hierparse.inference.archives import load_predictor
from hierparse.record import ARCHIVE_PATH, FORMAT_VERSION
from tests.support import DEV, STORED, TRAIN, record_of


def settings_files(archive):
    with tarfile.open(archive) as members:
        return [n for n in members.getnames() if "record" in n or "settings" in n or "temper" in n]


def test_an_archive_its_folder_and_its_export_have_one_record(joint_archive, joint_export):
    record, exported = record_of(joint_archive), record_of(joint_export)
    assert settings_files(joint_archive) == [ARCHIVE_PATH]
    assert record.columns == ["upos", "xpos", "feats", "lemma", "head", "deprel"]
    assert record.calibration and record.agreement and exported.inputs
    assert record_of(joint_archive.parent) == record
    assert exported.int8 and exported.tokenizer["inventory"] == record.tokenizer["inventory"]
    assert replace(exported, inputs=[], int8=False, tokenizer=record.tokenizer) == record


def test_the_namespaces_of_version_1_become_a_record(tmp_path):
    old = STORED / "fasttext.tar.gz"
    with tarfile.open(old) as archive:
        stored = json.load(archive.extractfile("vocabulary/temperature_labels.txt"))
    for record in (record_of(old), load_predictor(old).record):
        assert (
            record.calibration.items() >= stored.items()
            and record.embedders["fasttext"]["dim"] == 8
        )

    fitted = calibrate(old, TRAIN, tmp_path / "new.tar.gz")
    assert settings_files(tmp_path / "new.tar.gz") == [ARCHIVE_PATH]
    assert load_predictor(tmp_path / "new.tar.gz").annotator.temperatures == fitted
    words = [["The", "doghouses", "sleep"]]
    assert Parser.load(tmp_path / "new.tar.gz").parse(words) == Parser.load(old).parse(words)


def test_an_export_of_version_1_can_be_calibrated(tmp_path):
    fitted = calibrate(STORED / "export.hierparse", DEV, tmp_path / "new")
    assert record_of(tmp_path / "new").calibration == vars(fitted)


def test_a_later_record_is_refused(joint_archive, tmp_path):
    run = shutil.copytree(joint_archive.parent, tmp_path / "run")
    (run / ARCHIVE_PATH).write_text(json.dumps({"format": FORMAT_VERSION + 1}) + "\n")
    (run / "best.th").rename(run / "weights.th")
    for load in (record_of, load_predictor):
        with pytest.raises(HierparseError, match="upgrade to load it"):
            load(run)
