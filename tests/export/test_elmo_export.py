"""An exported ELMo against the biLM in torch, in each of the published formats."""

from dataclasses import asdict

import numpy as np
import pytest
from allennlp.data import Vocabulary
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder

from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.export.conversion import in_8_bits
from hierparse.export.embedder_graph import EmbedderGraph
from hierparse.inference.export_runtime import ExportedModel
from hierparse.record import Record
from hierparse.token_embedders.elmo import ElmoEmbedder
from hierparse.treebank.sentence import Sentence
from tests.token_embedders.test_bilm_formats import manylangs, original  # noqa: F401

WORDS = [["a"], ["Öt", "語", "dogs", "bark", "x" * 200], ["The", "dog", "!"]]


def embedded(export):
    found = {}
    for batch, vectors, lengths in ExportedModel(*export, -1).embed(
        list(map(Sentence.from_words, WORDS))
    ):
        found |= {k: vectors[: lengths[row], row] for row, k in enumerate(batch)}
    return np.concatenate([found[k] for k in range(len(WORDS))])


@pytest.mark.parametrize("model", ["original", "manylangs"])
def test_the_vectors_equal_the_bilms(model, request):
    elmo = ElmoEmbedder(Vocabulary(), str(request.getfixturevalue(model)), warm_up=["Owls sing ."])
    builder, embedder = EmbedderGraph(Vocabulary()), BasicTextFieldEmbedder({"elmo": elmo})
    graphs = builder.graphs(embedder.eval(), {"elmo": SpellingIndexer()})
    export = Record(inputs=list(map(asdict, builder.inputs))), graphs
    expected = np.concatenate([layers.mean(0).numpy() for layers in elmo.bilm.embed(WORDS)])
    np.testing.assert_allclose(embedded(export), expected, atol=1e-4)
    assert np.linalg.norm(embedded(in_8_bits(*export)) - expected) < 0.1 * np.linalg.norm(expected)
