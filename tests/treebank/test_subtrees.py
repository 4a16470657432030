import random

import pytest

from hierparse.errors import InputError
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.subtrees import SubtreeBank
from tests.oracles import is_tree, random_tree
from tests.support import TRAIN, sentence

OWLS = sentence("Owls hunt grey mice", head="2 0 4 2", deprel="nsubj root amod obj")
DOGS = sentence("Dogs often chase old cars", head="3 3 0 5 3", deprel="nsubj advmod root amod obj")


def outcomes(target, *others, rate=0.7):
    bank, generator = SubtreeBank([target, *others]), random.Random(0)
    return [bank.swap(target, rate, generator) for _ in range(300)]


def texts(sentences):
    return {" ".join(s.column("form")) for s in sentences}


def test_every_swap_is_made_and_no_other():
    swapped = outcomes(OWLS, DOGS)
    objects = "grey mice", "old mice", "old cars"
    assert texts(swapped) == {f"{who} hunt {what}" for who in ("Owls", "Dogs") for what in objects}
    assert {tuple(s.column("head")) for s in swapped} == {("2", "0", "4", "2")}
    assert OWLS.column("form") == ["Owls", "hunt", "grey", "mice"]


def test_a_subtree_brings_its_own_arcs():
    flat = sentence("Take big red pears", head="0 4 4 1", deprel="root amod amod obj")
    nested = sentence("Now eat very ripe figs", head="2 0 4 5 2", deprel="a root advmod amod obj")
    figs = next(s for s in outcomes(flat, nested) if "figs" in s.column("form"))
    assert figs.column("head") == ["0", "3", "4", "1"]
    assert figs.column("deprel") == ["root", "advmod", "amod", "obj"]


@pytest.mark.parametrize(
    "ours, theirs",
    [
        ({"upos": "NOUN VERB"}, {"upos": "PROPN VERB"}),
        ({"xpos": "NNS VB"}, {"xpos": "NN VB"}),
        ({"feats": "Number=Plur _"}, {"feats": "Number=Sing _"}),
        ({}, {"deprel": "obj root"}),
        ({"upos": "PRON VERB"}, {"upos": "PRON VERB"}),
        ({"head": "2 _"}, {}),
        ({}, {"head": "2 _"}),
    ],
)
def test_other_labels_function_words_and_partial_trees_are_not_swapped(ours, theirs):
    tree = {"head": "2 0", "deprel": "nsubj root"}
    assert len(texts(outcomes(sentence("a b", **tree), sentence("c d", **tree)))) == 2
    pair = sentence("a b", **tree | ours), sentence("c d", **tree | theirs)
    assert texts(outcomes(*pair)) == {"a b"}


def test_a_rate_of_zero_changes_nothing():
    assert outcomes(OWLS, DOGS, rate=0)[0] == OWLS


def arcs_by_label(sentences):
    return {(w[1], w[3], w[5], w[7], int(w[6]) < int(w[0])) for s in sentences for w in s.words}


def test_swapped_sentences_are_trees_whose_words_keep_their_labels():
    generator, sentences = random.Random(1), list(read_treebank(TRAIN))
    for number in range(200):  # most of these have crossing arcs
        heads = random_tree(generator, generator.randint(1, 7))
        words = " ".join(f"{number}.{k}" for k in range(len(heads)))
        sentences.append(sentence(words, head=" ".join(map(str, heads))))
    bank = SubtreeBank(sentences)
    swapped = [bank.swap(s, 0.6, generator) for s in sentences]
    assert sum(new != old for new, old in zip(swapped, sentences, strict=True)) > 100
    assert list(map(len, swapped)) == list(map(len, sentences))
    assert all(is_tree(list(map(int, s.column("head")))) for s in swapped)
    assert arcs_by_label(swapped) <= arcs_by_label(sentences)


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="cycle"):
        SubtreeBank([sentence("a b c", head="2 1 0")])
