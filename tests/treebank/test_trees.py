import itertools

import pytest

from hierparse.errors import InputError
from hierparse.treebank.trees import depths, gold_heads, nonprojective_arcs, tree_faults
from tests.oracles import all_trees, has_crossing_arcs
from tests.support import conllu, read, sentence


def test_exactly_the_trees_have_no_fault():
    for heads in itertools.product(range(5), repeat=4):
        faults = list(tree_faults(sentence("a b c d", head=" ".join(map(str, heads)))))
        assert (not faults) == (heads in all_trees(4))


def test_nonprojective_arcs_are_found_where_arcs_cross():
    for heads in all_trees(5):
        assert any(nonprojective_arcs(heads)) == has_crossing_arcs(heads)
    assert nonprojective_arcs([2, 0, 2, 1]) == [False, False, False, True]
    assert depths([2, 0, 2, 1]) == [2, 1, 2, 3]


@pytest.mark.parametrize(
    ("head", "cause"), [("7", "not a number from 0 to 2"), ("2", "cycle"), ("_", "no head")]
)
def test_a_fault_points_at_its_word(head, cause):
    (faulty,) = read(conllu("# c", "1-2 ab", "1 a _ _ _ _ 0 root", f"2 b _ _ _ _ {head} dep"))
    with pytest.raises(InputError, match=f"text:4: .*{cause}"):
        gold_heads(faulty)
