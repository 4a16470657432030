import networkx as nx
import numpy as np
import pytest

from hierparse.annotation.decoding import DECODERS, NO_HEAD, decode
from tests.oracles import all_trees, has_crossing_arcs, is_tree


def total(scores, heads):
    return sum(scores[word, head] for word, head in enumerate(heads, 1))


def decode_one(scores, decoder):
    return tuple(decode(scores[None], [len(scores) - 1], decoder)[0, 1:])


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("kind", ["normal", "tied", "root_heavy", "forbidden", "huge"])
def test_equals_enumeration(decoder, words, kind):
    generator = np.random.default_rng(words)
    trees = all_trees(words, decoder == "eisner")
    for _ in range(30):
        scores = generator.normal(size=(words + 1, words + 1))
        if kind == "tied":
            scores = scores.round()
        elif kind == "root_heavy":
            scores[:, 0] += 100
        elif kind == "forbidden":
            scores[generator.random(scores.shape) < 0.45] = -np.inf
        elif kind == "huge":
            scores *= 1e30
        best = scores[np.arange(1, words + 1), np.array(trees)].sum(1).max()
        if best == -np.inf:
            with pytest.raises(ValueError, match="forbidden"):
                decode_one(scores, decoder)
        else:
            heads = decode_one(scores, decoder)
            assert heads in trees
            assert total(scores, heads) == pytest.approx(best)


@pytest.mark.parametrize("words", [9, 17, 30])
def test_mst_equals_networkx(words):
    generator = np.random.default_rng(words)
    for _ in range(4):
        scores = generator.normal(size=(words + 1, words + 1))
        graph = nx.DiGraph()
        for word in range(1, words + 1):
            for head in set(range(words + 1)) - {word}:
                # A second root costs more than any tree can gain.
                graph.add_edge(head, word, weight=scores[word, head] + (1000 if head else 10))
        expected = {word: head for head, word in nx.maximum_spanning_arborescence(graph).edges}
        assert decode_one(scores, "mst") == tuple(expected[word] for word in range(1, words + 1))


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_threaded_batch_equals_its_sentences_and_is_not_changed(decoder, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    generator = np.random.default_rng(0)
    lengths = [0, *generator.integers(1, 60, size=99)]
    scores = generator.normal(size=(100, 60, 60)).round(1).astype(np.float32)
    for matrix, length in zip(scores, lengths, strict=True):
        matrix[length + 1 :] = matrix[:, length + 1 :] = matrix[0] = np.nan
        np.fill_diagonal(matrix, np.inf)
    before = scores.copy()
    batch = decode(scores, lengths, decoder)
    np.testing.assert_array_equal(scores, before)
    for matrix, length, heads in zip(scores, lengths, batch, strict=True):
        tree = tuple(heads[1 : length + 1])
        assert tree == decode_one(matrix[: length + 1, : length + 1], decoder)
        assert length == 0 or is_tree(tree)
        assert decoder == "mst" or not has_crossing_arcs(tree)
        assert set(heads[length + 1 :]) | {heads[0]} == {NO_HEAD}


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_refuses_scores_without_an_order(decoder, value):
    scores = np.zeros((3, 3))
    scores[1, 2] = value
    with pytest.raises(ValueError, match="NaN or"):
        decode_one(scores, decoder)


def test_refuses_a_length_beyond_the_scores():
    with pytest.raises(ValueError, match="between 0 and 2"):
        decode(np.zeros((1, 3, 3)), [3])
