"""What users stored with a release must give the same results in every later one."""

import numpy as np
import pytest

from hierparse import Parser
from hierparse.inference.archives import export_archive, load_predictor
from hierparse.modules.bilm.formats import read_bilm
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.remarks import read_confidences
from tests.stored.make import MODELS, STORED, WORDS, output_of
from tests.support import DEV


def assert_annotates_as(model, stored_name):
    """Confidences are written to four places, and the last may differ between processors."""
    found = Parser.load(model).annotate(read_treebank(DEV), **MODELS[stored_name])
    for ours, stored in zip(found, read_treebank(output_of(stored_name)), strict=True):
        if MODELS[stored_name]:
            assert read_confidences(ours) == pytest.approx(read_confidences(stored), abs=2e-4)
            assert [row[:-1] for row in ours.rows] == [row[:-1] for row in stored.rows]
        else:
            assert ours == stored


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_annotates_as_it_did(name, monkeypatch):
    monkeypatch.chdir(STORED)  # where the transformer's archive looks for its encoder
    assert_annotates_as(STORED / name, name)


def test_a_stored_archive_still_exports(tmp_path):
    export_archive(STORED / "recipe.tar.gz", tmp_path / "export")
    assert_annotates_as(tmp_path / "export", "recipe.tar.gz")


def test_a_models_layers_keep_their_released_names():
    biaffine, segment = (
        load_predictor(STORED / f"{name}_parser.tar.gz").model for name in ("biaffine", "segment")
    )
    assert segment.encoder is None and segment.scorer is segment.network.scorer
    assert {name.partition(".")[0] for name, _ in biaffine.named_parameters()} == {
        *("root", "text_field_embedder", "tagger", "encoder", "arc_scorer", "relation_scorer")
    }


def test_a_stored_bilm_embeds_as_it_did():
    (layers,) = read_bilm(STORED / "bilm.tar.gz").embed([WORDS])
    np.testing.assert_allclose(layers[-1], np.loadtxt(STORED / "bilm.txt"), atol=1e-5)
