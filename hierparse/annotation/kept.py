"""Parsing around the annotation that a sentence already has."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from hierparse.annotation.codecs.codec import NO_LABEL, on_host
from hierparse.annotation.codecs.labels import RelationSet, annotated_values
from hierparse.annotation.decoding import NoTreeError, TreeDistribution
from hierparse.annotation.network_scores import TreeScores
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import UNANNOTATED, annotated_heads


def filled(given: Sequence[str | None], predicted: Sequence[str]) -> list[str]:
    """A column's given values, and the predicted ones elsewhere. Those may run on."""
    return [old or new for old, new in zip(given, predicted[: len(given)], strict=True)]


def fill_blanks(
    sentence: Sentence,
    columns: Mapping[str, Sequence[str]],
    read_given: Callable[[Sentence, str], list[str | None]] = annotated_values,
) -> Sentence:
    """If the tree was complete, its enhanced graph stays too."""
    changed = {}
    for name, predicted in columns.items():
        given = read_given(sentence, name)
        if None in given:
            changed[name] = filled(given, predicted)
    if "deprel" in changed:
        changed.setdefault("head", sentence.column("head"))
    return sentence.with_columns(changed)


def has_relation(sentence: Sentence) -> np.ndarray:
    return np.array([relation != BLANK for relation in sentence.column("deprel")])


def relation_costs(
    sentences: Sequence[Sentence], relations: RelationSet, scores: TreeScores
) -> np.ndarray:
    """(sentences, words, heads): by how much a word's given relation trails each arc's best."""
    given = relations.gold_ids(sentences)
    for row, sentence in zip(given, sentences, strict=True):
        row[: len(sentence)][np.array(sentence.column("head")) != BLANK] = NO_LABEL
    costs = np.zeros((*given.shape, scores.arcs.shape[1]))
    if (given != NO_LABEL).any():
        for head in range(costs.shape[2]):
            heads = np.full_like(given, head)
            found = on_host(scores.relations(heads))
            best = relations.restrict(found, heads).max(-1)
            cost = np.take_along_axis(found, given[..., None], -1)[..., 0] - best
            costs[..., head] = np.where(given == NO_LABEL, 0, cost)
    return costs


def trees_around(
    sentence: Sentence, relations: RelationSet, arcs: np.ndarray, decoder: str
) -> TreeDistribution:
    """The trees that agree with the sentence. They cross arcs if no projective one does."""
    arcs = np.where(_allowed_arcs(sentence, relations), arcs, -np.inf)
    for attempt in dict.fromkeys([decoder, "mst"]):
        with suppress(NoTreeError):
            return TreeDistribution(arcs, attempt)
    raise sentence.error("no word is free to be the root: each has a head or another relation")


def _allowed_arcs(sentence: Sentence, relations: RelationSet) -> np.ndarray:
    heads = annotated_heads(sentence)
    allowed = np.ones((len(heads) + 1, len(heads) + 1), dtype=bool)
    root = None
    for word, (head, relation) in enumerate(zip(heads, sentence.column("deprel"), strict=True)):
        row = allowed[word + 1]
        if head != UNANNOTATED:
            row[:] = np.arange(len(row)) == head
        if relation != BLANK:
            under_word, under_root = relations.places(relation)
            row[0] &= under_root
            row[1:] &= under_word
        if not row.any():
            raise sentence.error(f"the relation {relation!r} cannot go with the head {head}", word)
        if not row[1:].any():
            if root is not None:
                raise sentence.error(f"a second root; word {root + 1} is the first", word)
            root = word
    return allowed
