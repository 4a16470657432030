import numpy as np
import pytest
from scipy.special import logsumexp

from hierparse.annotation.decoding import NoTreeError, TreeDistribution
from hierparse.annotation.decoding._matrix_tree import spanning_marginals_by_products
from tests.oracles import all_trees, has_crossing_arcs, is_tree


@pytest.mark.parametrize("decoder", ["mst", "eisner"])
@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
@pytest.mark.parametrize(("scale", "forbidden"), [(1, 0), (3, 0.4), (300, 0), (300, 0.3)])
def test_everything_equals_enumeration(decoder, words, scale, forbidden):
    generator, dependents = np.random.default_rng(words), np.arange(1, words + 1)
    trees = np.array(all_trees(words, decoder == "eisner"))
    for _ in range(5):
        scores = scale * generator.normal(size=(words + 1, words + 1))
        scores[generator.random(scores.shape) < forbidden] = -np.inf
        totals, before = scores[dependents, trees].sum(1), scores.copy()
        if totals.max() == -np.inf:
            with pytest.raises(NoTreeError):
                TreeDistribution(scores, decoder)
            continue
        log_probabilities = totals - logsumexp(totals)
        expected = np.zeros_like(scores)
        np.add.at(expected, (dependents, trees), np.exp(log_probabilities)[:, None])

        found = TreeDistribution(scores, decoder)
        np.testing.assert_allclose(found.marginals, expected, atol=1e-9)
        order = np.argsort(-totals)[: np.isfinite(totals).sum()]
        ranked = list(found.ranked())
        assert [tree[1:].tolist() for tree in ranked] == trees[order].tolist()
        np.testing.assert_allclose(
            list(map(found.log_probability, ranked)), log_probabilities[order], atol=1e-9
        )
        most_right = expected[dependents, trees[order]].sum(1).max()
        assert expected[dependents, found.minimum_risk()[1:]].sum() == pytest.approx(most_right)
        assert (scores == before).all()


@pytest.mark.parametrize("decoder", ["mst", "eisner"])
@pytest.mark.parametrize("scale", [0, 50, 1e4, 1e30])
def test_300_words_with_extreme_scores(decoder, scale):
    scores = scale * np.random.default_rng(0).normal(size=(301, 301))
    scores[:, 0] += 3 * scale  # every word would be the root
    found = TreeDistribution(scores.astype(np.float32), decoder)
    np.testing.assert_allclose(found.marginals[1:].sum(1), 1, atol=1e-6)
    assert found.marginals[:, 0].sum() == pytest.approx(1)
    assert np.isfinite(found.log_probability(found.best))
    trees = [found.minimum_risk()]
    if scale == 1e4:
        ranked = found.ranked()
        trees += [next(ranked), next(ranked)]
        assert (trees[1] != trees[2]).any()
    for heads in (tree[1:].tolist() for tree in trees):
        assert is_tree(heads) and not (decoder == "eisner" and has_crossing_arcs(heads))


@pytest.mark.parametrize("words", [1, 4, 150])
def test_sums_by_products_equal_the_determinant_and_the_inverse(words):
    """The matrix-tree theorem for one root, with ROOT's arcs in the place of word 1's."""
    scores = 2 * np.random.default_rng(words).normal(size=(words + 1, words + 1))
    scores[0] = scores.flat[:: words + 2] = -np.inf
    weights = np.exp(scores[1:])
    laplacian = np.diag(weights[:, 1:].sum(1)) - weights[:, 1:]
    laplacian[:, 0] = weights[:, 0]
    slopes = np.linalg.inv(laplacian).T
    of_root, slopes[:, 0] = slopes[:, :1].copy(), 0
    expected = weights * np.hstack([of_root, np.diag(slopes)[:, None] - slopes])

    log_total, marginals = spanning_marginals_by_products(scores)
    assert log_total == pytest.approx(np.linalg.slogdet(laplacian)[1])
    np.testing.assert_allclose(marginals[1:], expected, atol=1e-9)
    np.testing.assert_allclose(TreeDistribution(scores).marginals[1:], expected, atol=1e-9)
