import itertools
import random

import pytest
import torch

from hierparse.models.segment_parser import margin_loss
from hierparse.models.targets import TreeTargets
from hierparse.modules.segment_scorer import SegmentScorer
from tests.oracles import all_trees, has_crossing_arcs, random_tree

RELATIONS, MAX_DISTANCE, MARGIN = 2, 3, 0.3


def make_scorer(activation="relu", dropout=0.0, seed=0):
    torch.manual_seed(seed)
    return SegmentScorer(5, RELATIONS, 4, 3, MAX_DISTANCE, 7, activation, dropout).double()


def literal_scores(scorer, states, activation="relu"):
    """Equations 2 and 3 read pair by pair, for one unpadded sentence: {(head, word): scores}."""
    f = list(scorer.segments(states[None])[0][0])
    f.append(torch.zeros_like(f[0]))  # f[-1]
    n = len(states) - 1
    scores = {}
    for head, word in itertools.permutations(range(n + 1), 2):
        left, right = sorted((head, word))
        distance = scorer.distance_embedding.weight[min(right - left, MAX_DISTANCE)]
        segments = [f[left - 1], f[right] - f[left - 1], f[n] - f[right]]
        direction = int(head > word)
        x = scorer.hidden[direction](torch.cat([states[head], states[word], *segments, distance]))
        hidden = x.clamp(min=0) if activation == "relu" else torch.tanh(x * x * x + x)
        scores[head, word] = scorer.output[direction](hidden)
    return scores


@pytest.mark.parametrize("activation", ["relu", "tanh_cube"])
def test_the_factored_scorer_equals_the_equations(activation):
    scorer = make_scorer(activation)
    states, lengths = torch.randn(3, 7, 5).double(), torch.tensor([6, 1, 4])
    terms = scorer(states, lengths)
    penalties = torch.tensor([[0, -torch.inf], [-torch.inf, 0]])
    best, restricted = (scorer.best_relation_scores(terms, p) for p in (None, penalties))
    for k, length in enumerate(lengths):
        expected = literal_scores(scorer, states[k, : length + 1], activation)
        for (head, word), scores in expected.items():
            if word > 0:
                found = scorer.score_arcs(terms, torch.full((3, 6), head))[k, word - 1]
                torch.testing.assert_close(found, scores)
                torch.testing.assert_close(best[k, word, head], scores.max())
                torch.testing.assert_close(restricted[k, word, head], scores[int(head == 0)])


def enumerated_loss(scores, gold_heads, gold_relations, projective):
    words = len(gold_heads)
    gold = list(zip(gold_heads, gold_relations, strict=True))

    def tree_score(arcs):
        return sum(scores[head, word][relation] for word, (head, relation) in enumerate(arcs, 1))

    totals, agreeing = [], []
    for heads in all_trees(words, projective):
        for relations in itertools.product(range(RELATIONS), repeat=words):
            arcs = list(zip(heads, relations, strict=True))
            wrong = sum(
                any(known not in (-1, found) for found, known in zip(*pair, strict=True))
                for pair in zip(arcs, gold, strict=True)
            )
            totals.append(tree_score(arcs) + MARGIN * wrong)
            agreeing += [] if wrong else totals[-1:]
    return (max(totals) - (max(agreeing) if agreeing else tree_score(gold))).clamp(min=0)


@pytest.mark.parametrize("decoder", ["eisner", "mst"])
@pytest.mark.parametrize("seed", range(4))
def test_the_loss_and_its_gradients_equal_enumeration(decoder, seed):
    scorer, generator = make_scorer("tanh_cube", seed=seed), random.Random(seed)
    trees = [[2, 0, 2, 1], *(random_tree(generator, words) for words in (1, 3, 4))]
    assert has_crossing_arcs(trees[0])
    heads = torch.tensor([tree + [0] * (4 - len(tree)) for tree in trees])
    lengths, relations = torch.tensor(list(map(len, trees))), torch.randint(RELATIONS, (4, 4))
    if seed >= 2:  # partly annotated
        heads[3], relations[3, 1:] = torch.tensor([3, -1, 0, -1]), -1
    states = (3 * torch.randn(4, 5, 5)).double().requires_grad_()

    found = margin_loss(
        scorer, scorer(states, lengths), TreeTargets(heads, relations), lengths, MARGIN, decoder
    )
    expected = torch.stack(
        [
            enumerated_loss(
                literal_scores(scorer, states[k, : len(tree) + 1], "tanh_cube"),
                heads[k, : len(tree)].tolist(),
                relations[k, : len(tree)].tolist(),
                decoder == "eisner",
            )
            for k, tree in enumerate(trees)
        ]
    )
    torch.testing.assert_close(found, expected)
    inputs = [states, *scorer.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(x.sum(), inputs) for x in (found, expected)))


def test_search_and_gradient_share_their_dropout():
    scorer = make_scorer(dropout=0.5)
    terms = scorer(torch.randn(2, 5, 5).double(), torch.tensor([4, 4]))
    from_root = scorer.score_arcs(terms, torch.zeros(2, 4, dtype=torch.long)).amax(-1)
    assert (terms.dropout == 0).any()
    torch.testing.assert_close(scorer.best_relation_scores(terms)[:, 1:, 0], from_root)


def test_what_a_step_keeps_for_its_gradient_is_linear_in_length():
    def kept_values(words):
        scorer, sizes = make_scorer(), []
        lengths, zeros = torch.tensor([words]), torch.zeros(1, words, dtype=torch.long)
        with torch.autograd.graph.saved_tensors_hooks(
            lambda t: sizes.append(t.numel()) or t, lambda t: t
        ):
            terms = scorer(torch.randn(1, words + 1, 5).double(), lengths)
            margin_loss(
                scorer,
                terms,
                TreeTargets(torch.arange(words)[None], zeros),
                lengths,
                MARGIN,
                "eisner",
            )
        return sum(sizes)

    assert kept_values(200) < 2.1 * kept_values(100)
