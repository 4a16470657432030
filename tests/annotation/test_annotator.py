import numpy as np

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import batch_by_cost
from hierparse.annotation.codecs.codec import NO_LABEL
from hierparse.annotation.codecs.labels import LabelSet, RelationSet
from hierparse.annotation.network_scores import Scores, TreeScores
from tests.oracles import is_tree
from tests.support import sentence


def test_the_root_relation_is_on_the_root_and_nowhere_else():
    generator = np.random.default_rng(0)
    relations = RelationSet(
        "deprel", ["obj", "root", "det"], ["root", "obj"], ["obj", "det", "root"]
    )
    sentences = [sentence(" ".join("w" * length)) for length in generator.integers(1, 9, size=50)]
    tree = TreeScores(
        generator.normal(size=(50, 9, 9)), lambda _: generator.normal(size=(50, 8, 3))
    )
    for result in Annotator(relations=relations).annotate(sentences, Scores(tree=tree)):
        heads = list(map(int, result.column("head")))
        assert is_tree(heads)
        assert [label == "root" for label in result.column("deprel")] == [h == 0 for h in heads]


def test_blank_xpos_is_a_label_only_beside_a_upos():
    gold = [sentence("a b c d", upos="X _ X X", xpos="_ _ N unseen"), sentence("e", xpos="N")]
    assert LabelSet("xpos", ["N", "_"]).gold_ids(gold).tolist() == [
        [1, NO_LABEL, 0, NO_LABEL],
        [0, NO_LABEL, NO_LABEL, NO_LABEL],
    ]


def test_batches_keep_the_budget_and_a_long_sentence_stands_alone():
    lengths = [*sorted(np.random.default_rng(0).integers(5, 30, size=50)), 1200]
    batches = batch_by_cost(lengths, range(51), 300)
    assert [index for batch in batches for index in batch] == list(range(51))
    assert batches[-1] == [50]
    assert all(len(batch) * max(lengths[k] for k in batch) <= 300 for batch in batches[:-1])
