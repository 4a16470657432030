"""What users stored with a release must give the same results in every later one."""

import re

import numpy as np
import pytest
import spacy
import torch
from allennlp.models import load_archive

from hierparse.files.model_archive import unpacked_archive
from hierparse.inference.archives import export_archive
from hierparse.token_embedders.bilm.pretrained import read_bilm
from tests.stored.make import MODELS, TEXT, WORDS, annotated_by, output_of
from tests.support import STORED

CONFIDENCE = re.compile(r"(?i)confidence ?= ?([\d.]+)")


def assert_annotates_as(model, stored_name):
    """Confidences are written to four places, and the last may differ between processors."""
    found = "".join(sentence.to_conllu() for sentence in annotated_by(model, stored_name))
    texts = found, output_of(stored_name).read_text("utf-8")
    ours, stored = (list(map(float, CONFIDENCE.findall(text))) for text in texts)
    assert ours == pytest.approx(stored, abs=2e-4)
    assert CONFIDENCE.sub("", texts[0]) == CONFIDENCE.sub("", texts[1])


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_annotates_as_it_did(name, monkeypatch):
    monkeypatch.chdir(STORED)  # where the transformer's archive looks for its encoder
    assert_annotates_as(STORED / name, name)


def test_a_stored_archive_still_exports(tmp_path):
    export_archive(STORED / "recipe.tar.gz", tmp_path / "export")
    assert_annotates_as(tmp_path / "export", "recipe.tar.gz")


@pytest.mark.parametrize("name", ["tagger", "lemmas", "segment_parser", "tokenizer"])
def test_weights_keep_their_names_and_their_order(name):
    """Parameter groups go by their names, and a checkpoint's optimiser state by their order."""
    with unpacked_archive(STORED / f"{name}.tar.gz") as archive:
        model, stored = load_archive(archive.folder).model, torch.load(archive.weights)
    assert list(model.state_dict()) == list(stored)


def test_a_stored_bilm_embeds_as_it_did():
    (layers,) = read_bilm(STORED / "bilm.tar.gz").embed([WORDS])
    np.testing.assert_allclose(layers[-1], np.loadtxt(STORED / "bilm.txt"), atol=1e-5)


def test_a_stored_spacy_pipeline_annotates_as_its_model_did():
    doc = spacy.load(STORED / "spacy_pipeline")(TEXT)
    rows = [line.split("\t") for line in output_of("int8_export").read_text("utf-8").splitlines()]
    stored = [(row[1], row[2], row[3], row[7]) for row in rows if row[0].isdigit()]
    assert [(t.text, t.lemma_, t.pos_, t.dep_.lower()) for t in doc if not t.is_space] == stored
