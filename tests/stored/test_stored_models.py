"""What users stored with a release must give the same results in every later one."""

import numpy as np
import pytest

from hierparse import Parser
from hierparse.modules.bilm.formats import read_bilm
from hierparse.treebank.conll import read_treebank
from tests.stored.make import WORDS
from tests.support import DEV, ROOT

STORED = ROOT / "fixtures/stored"


@pytest.mark.parametrize(
    "name", ["tagger.tar.gz", "biaffine_parser.tar.gz", "segment_parser.tar.gz", "export.hierparse"]
)
def test_a_stored_model_annotates_as_it_did(name):
    expected = list(read_treebank(STORED / f"{name.partition('.')[0]}.conllu"))
    assert list(Parser.load(STORED / name).annotate(read_treebank(DEV))) == expected


def test_a_stored_bilm_embeds_as_it_did():
    (layers,) = read_bilm(STORED / "bilm.tar.gz").embed([WORDS])
    np.testing.assert_allclose(layers[-1], np.loadtxt(STORED / "bilm.txt"), atol=1e-5)
