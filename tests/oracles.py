"""Slow and obvious answers to check the fast code against."""

import itertools
from functools import cache

import networkx as nx


@cache
def all_trees(words, projective=False):
    """Every single-root tree, as a tuple of heads."""
    trees = []
    for heads in itertools.product(range(words + 1), repeat=words):
        if is_tree(heads) and not (projective and has_crossing_arcs(heads)):
            trees.append(heads)
    return trees


def is_tree(heads):
    if list(heads).count(0) != 1:
        return False
    return nx.is_arborescence(nx.DiGraph((head, word) for word, head in enumerate(heads, 1)))


def has_crossing_arcs(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for (a, b), (c, d) in itertools.permutations(spans, 2))


def random_tree(generator, words):
    order = generator.sample(range(1, words + 1), words)
    heads = {order[0]: 0}
    for position, word in enumerate(order[1:], 1):
        heads[word] = generator.choice(order[:position])
    return [heads[word] for word in range(1, words + 1)]
