"""The options on made-up scores, against enumeration of all labelled trees."""

import itertools
import random

import numpy as np
import pytest
from scipy.special import softmax

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.calibration import fit_temperatures
from hierparse.annotation.codecs.labels import LabelSet, RelationSet
from hierparse.annotation.network_scores import Scores, Temperatures, TreeScores
from hierparse.annotation.options import Options
from hierparse.errors import InputError
from hierparse.evaluation.breakdowns import read_confidences, reliability
from tests.oracles import all_trees, random_tree
from tests.support import conllu, read, sentence

LABELS = ["root", "a", "b"]
RELATIONS = RelationSet("deprel", LABELS, ["root"], ["a", "b"])
WORDS, KEEP = np.arange(1, 5), Options(keep_annotation=True)


def made_up(seed):
    """Scores for four words, as [dependent, head, relation] and as a model gives them."""
    table = np.random.default_rng(seed).normal(size=(5, 5, 3))
    table[:, 0, 1:] = table[:, 1:, 0] = -1e3
    return table, Scores(tree=TreeScores(table.max(-1)[None], lambda heads: table[WORDS, heads]))


def annotate(given, options, seed=0, decoder="mst", temperatures=None):
    annotator = Annotator((), RELATIONS, decoder, temperatures)
    return annotator.annotate([given], made_up(seed)[1], options)[0]


def arcs_of(result):
    return list(map(int, result.column("head"))), list(map(LABELS.index, result.column("deprel")))


@pytest.mark.parametrize("decoder", ["mst", "eisner"])
@pytest.mark.parametrize("seed", range(15))
def test_the_best_tree_around_what_is_kept(decoder, seed):
    generator, table = random.Random(seed), made_up(seed)[0]
    heads = random_tree(generator, 4)
    labels = [generator.choice("ab") if head else "root" for head in heads]
    heads, labels = ([generator.choice([str(v), "_"]) for v in row] for row in (heads, labels))

    def agreeing(projective):
        return [
            (list(tree), list(relations))
            for tree in all_trees(4, projective)
            if all(given in ("_", str(head)) for given, head in zip(heads, tree, strict=True))
            for relations in itertools.product(*([1, 2] if head else [0] for head in tree))
            if all(given in ("_", LABELS[r]) for given, r in zip(labels, relations, strict=True))
        ]

    candidates = agreeing(decoder == "eisner") or agreeing(False)
    given = sentence("w x y z", head=" ".join(heads), deprel=" ".join(labels))
    expected = max(candidates, key=lambda arcs: table[(WORDS, *arcs)].sum())
    assert arcs_of(annotate(given, KEEP, seed, decoder)) == expected


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        (["_ _", "3 _", "2 _", "_ _"], "text:2: the heads form a cycle"),
        (["0 _", "_ _", "_ root", "_ _"], "text:3: a second root"),
        (["_ _", "9 _", "_ _", "_ _"], "text:2: the head '9'"),
        (["_ _", "_ _", "_ _", "1 root"], "text:4: the relation 'root' cannot go with the head 1"),
        (["_ _", "0 a", "_ _", "_ _"], "text:2: the relation 'a' cannot go with the head 0"),
        (["2 _", "_ a", "_ b", "1 _"], "text:1: no word is free to be the root"),
    ],
)
def test_what_no_tree_satisfies_is_named(arcs, message):
    (given,) = read(conllu(*(f"{k} w _ _ _ _ {arc}" for k, arc in enumerate(arcs, 1))))
    with pytest.raises(InputError, match=message):
        annotate(given, KEEP)


def test_a_complete_sentence_is_kept_with_its_graph_and_its_new_labels():
    given = sentence("w x y z", head="0 1 1 2", deprel="root new a b", deps="0:root 1:x 4:y 2:z")
    assert annotate(given, KEEP, decoder="eisner") == given


def test_tags_are_kept_and_blank_xpos_only_beside_a_upos():
    tags = [LabelSet("upos", ["P"]), LabelSet("xpos", ["p"])]
    scores = Scores(dict.fromkeys(["upos", "xpos"], np.zeros((1, 3, 1))))
    given = sentence("a b c", upos="G _ _", xpos="_ g _")
    (result,) = Annotator(tags).annotate([given], scores, KEEP)
    assert result == sentence("a b c", upos="G P P", xpos="_ g p")


def test_confidence_and_the_k_best():
    table, trees = made_up(0)[0], np.array(all_trees(4))
    probabilities = softmax(table.max(-1)[WORDS, trees].sum(1) / 0.5)
    (given,) = read(
        conllu(
            "# newdoc", "# sent_id = s", "1 w _ _ _ _ _ _ _ A=b|Confidence=0", "2 x", "3 y", "4 z"
        )
    )
    best = annotate(given, Options(confidence=True, k_best=100), temperatures=Temperatures(0.5, 2))
    results = [best, *best.alternatives]
    assert (
        best.with_numbers_as_text().column("misc")[0].startswith("A=b|Confidence=")
        and best.to_conllu().count("newdoc") == 1
    )
    for rank, (result, k) in enumerate(zip(results, np.argsort(-probabilities), strict=True), 1):
        heads, relations = arcs_of(result)
        assert heads == trees[k].tolist()
        expected = probabilities @ (trees == heads)
        expected *= softmax(table[WORDS, heads] / 2, axis=-1)[range(4), relations]
        assert read_confidences(result) == pytest.approx(expected, abs=1e-4)
        comments = result.to_token_list().metadata
        assert comments["sent_id"] == f"s-{rank}"
        assert float(comments["confidence"]) == pytest.approx(expected.mean(), abs=1e-4)
        assert float(comments["score"]) == pytest.approx(np.log(probabilities[k]), abs=1e-4)


class MadeUpScorer:
    annotator = Annotator((), RELATIONS)

    def annotator_of(self, language):
        return self.annotator

    def score(self, sentences):
        return (([k], made_up(int(s.column("form")[0]))[1]) for k, s in enumerate(sentences))


def drawn_from_the_scores(count):
    """Annotation that the made-up scores predict exactly, at temperatures of 0.4 and 0.8."""
    generator, trees = np.random.default_rng(0), np.array(all_trees(4))
    for seed in range(count):
        table = made_up(seed)[0]
        heads = generator.choice(trees, p=softmax(table.max(-1)[WORDS, trees].sum(1) / 0.4))
        labels = [generator.choice(LABELS, p=softmax(row / 0.8)) for row in table[WORDS, heads]]
        yield sentence(f"{seed} x y z", head=" ".join(map(str, heads)), deprel=" ".join(labels))


def test_calibration_finds_the_temperatures_that_made_the_data():
    found = fit_temperatures(MadeUpScorer(), list(drawn_from_the_scores(800)))
    assert (found.arcs, found.relations) == pytest.approx((0.4, 0.8), rel=0.15)
    assert (found.slope, found.shift) == pytest.approx((1, 0), abs=0.1)


def test_calibration_mends_what_no_temperature_can():
    """Half of the sentences have a relation that the model cannot predict."""
    dev = list(drawn_from_the_scores(400))
    dev[::2] = [s.with_columns({"deprel": ["unseen"] * 4}) for s in dev[::2]]
    found, options = fit_temperatures(MadeUpScorer(), dev), Options(confidence=True)

    def error(temperatures):
        stated = [annotate(s, options, seed, "mst", temperatures) for seed, s in enumerate(dev)]
        return reliability(dev, stated)["error"]

    assert error(found) < 5 and error(Temperatures(found.arcs, found.relations)) > 10
    assert found.confidence(np.array([0.0, 1.0])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("decoder", "options", "limit"),
    [
        ("eisner", Options(confidence=True), 600),
        ("eisner", Options(k_best=2), 300),
        ("mst", Options(k_best=2), 600),
    ],
)
def test_an_option_has_a_lower_limit_on_length(decoder, options, limit):
    options.refuse_too_long([sentence("a " * limit)], decoder)
    Options().refuse_too_long([sentence("a " * 2000)], decoder)
    with pytest.raises(InputError, match=f"limit of {limit} words .* {decoder} decoder"):
        options.refuse_too_long([sentence("a " * (limit + 1))], decoder)
