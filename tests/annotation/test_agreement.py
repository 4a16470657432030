"""Columns that agree, on random scores: only what the treebank has may come out."""

import itertools

import numpy as np
import pytest

from hierparse.annotation.agreement import Agreement
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.codecs.labels import LabelSet, RelationSet
from hierparse.annotation.decoding.crossings import crossing_arcs
from hierparse.annotation.network_scores import Scores, Temperatures, TreeScores
from hierparse.annotation.options import Options
from hierparse.treebank.trees import nonprojective_arcs
from tests.oracles import all_trees, is_tree
from tests.support import sentence

# In a scheme of its own, so that nothing can come from UD.
TREEBANK = [
    sentence(
        "a b c d e",
        upos="N V N N P",
        xpos="n1 v1 n2 n1 p",
        head="2 0 2 2 2",
        deprel="subj root comp comp mark",
    ),
    sentence(
        "a b c d e f",
        upos="N N V V P N",
        xpos="n2 n1 v1 v1 p n1",
        head="3 1 0 3 4 4",
        deprel="subj comp root comp mark comp",
    ),
]
UPOS, XPOS = LabelSet("upos", ["N", "V", "P"]), LabelSet("xpos", ["n1", "n2", "v1", "p"])
RELATIONS = RelationSet(
    "deprel", ["root", "subj", "comp", "mark"], ["root"], ["subj", "comp", "mark"]
)
TAGS = {("N", "n1"), ("N", "n2"), ("V", "v1"), ("P", "p")}


@pytest.fixture(scope="module")
def strict():
    agreement = Agreement.learn(TREEBANK * 3000)
    return Annotator([UPOS, XPOS], RELATIONS, "mst", Temperatures(), agreement)


def parse(annotator, given, seeds, **options):
    """Each seed gives a sentence its scores."""
    size = len(given)
    shapes = (size, 3), (size, 4), (size + 1, size + 1), (size, size + 1, 4)
    upos, xpos, arcs, relations = (
        np.array([np.random.default_rng([seed, k]).normal(size=shape) for seed in seeds], "f")
        for k, shape in enumerate(shapes)
    )
    rows, words = np.arange(len(seeds))[:, None], np.arange(size)
    scores = Scores(
        {"upos": upos, "xpos": xpos}, TreeScores(arcs, lambda h: relations[rows, words, h])
    )
    return annotator.annotate([given] * len(seeds), scores, Options(**options))


def faults(result):
    upos, xpos, heads, labels = map(result.column, ("upos", "xpos", "head", "deprel"))
    heads = list(map(int, heads))
    assert is_tree(heads)
    subjects = [head for head, label in zip(heads, labels, strict=True) if label == "subj"]
    found = {
        "tags": not set(zip(upos, xpos, strict=True)) <= TAGS,
        "relation": any((u == "P") != (r == "mark") for u, r in zip(upos, labels, strict=True)),
        "subjects": len(set(subjects)) < len(subjects),
        "crossing": any(u == "P" for u in itertools.compress(upos, nonprojective_arcs(heads))),
    }
    return {name for name, is_there in found.items() if is_there}


WORDS, SEEDS = sentence("a b c d e f"), range(100)


def test_what_the_treebank_lacks_comes_out_only_without_agreement(strict):
    free = Annotator([UPOS, XPOS], RELATIONS)
    assert len(set().union(*map(faults, parse(free, WORDS, SEEDS)))) == 4
    assert not set().union(*map(faults, parse(strict, WORDS, SEEDS)))


def test_a_sentence_does_not_depend_on_its_batch(strict):
    assert parse(strict, WORDS, SEEDS) == [parse(strict, WORDS, [seed])[0] for seed in SEEDS]


def test_the_k_best_and_confidence_begin_with_the_plain_parse(strict):
    ranked = parse(strict, WORDS, SEEDS, k_best=4, confidence=True)
    for plain, best in zip(parse(strict, WORDS, SEEDS), ranked, strict=True):
        trees = [best, *best.alternatives]
        assert best.words == plain.words
        assert len({tuple(tree.column("head")) for tree in trees}) == 4
        assert all(tree.column("upos") == best.column("upos") for tree in trees)
        scores = [tree.ranking.log_probability for tree in trees]
        assert scores == sorted(scores, reverse=True)
        assert not any("tags" in faults(tree) for tree in trees)


def test_kept_annotation_stays_and_the_rest_follows_it(strict):
    given = sentence("a b c d", xpos="_ v1 _ _", head="2 0 _ 2", deprel="_ _ _ mark")
    for result in parse(strict, given, SEEDS, keep_annotation=True):
        assert list(result.words[1][3:5]) == ["V", "v1"]
        assert list(result.words[3][3:8]) == ["P", "p", "_", "2", "mark"]


def test_a_small_treebank_imposes_little():
    gentle = Agreement.learn(TREEBANK)
    assert gentle.new_tags_cost < 2 and not any(gentle.costs.values())


def test_fine_tuning_allows_what_either_treebank_has(strict):
    new = sentence("a b c", upos="N N V", xpos="p n1 v1", head="3 3 0", deprel="subj subj root")
    earlier, later = strict.agreement, Agreement.learn([new], strict.agreement)
    assert {tuple(tags[:2]) for tags in later.tags} == TAGS | {("N", "p")}
    costs = [a.table("relations of siblings", ["subj"], ["subj"]).item() for a in (earlier, later)]
    assert costs[0] > 0 == costs[1]
    assert later.costs["upos and relation"] == earlier.costs["upos and relation"]


def test_crossing_arcs_are_found_in_just_the_trees_that_are_not_projective():
    for heads in all_trees(5, projective=False):
        found, expected = crossing_arcs(np.array([-1, *heads]))[1:], nonprojective_arcs(heads)
        assert found[expected].all()
        assert found.any() == any(expected)
