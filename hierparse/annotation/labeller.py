"""Gives trees their relations, and makes them agree with the tags and with each other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hierparse.annotation import agreement as kinds
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.codecs.codec import NO_LABEL, ScoreArray, on_host
from hierparse.annotation.codecs.labels import RelationSet
from hierparse.annotation.decoding.crossings import charge_crossings, crossing_arcs
from hierparse.annotation.decoding.labelling import PairCosts, settle_labels
from hierparse.annotation.network_scores import TreeScores
from hierparse.annotation.tag_choice import TagChoice
from hierparse.treebank.sentence import Sentence

# From (sentences, positions, positions) scores and the rows of the batch that they are, to heads.
Decode = Callable[[np.ndarray, np.ndarray], np.ndarray]

_CROSSING_ROUNDS = 4


class Labels(NamedTuple):
    """The relations of a batch of trees: their ids (sentences, words), and the scores of all."""

    ids: np.ndarray
    scores: ScoreArray


class Labeller:
    """Gives each arc of a batch its best relation, as the papers do."""

    def __init__(self, relations: RelationSet, scores: TreeScores) -> None:
        self.relations, self._scores = relations, scores

    def settle(self, arcs: np.ndarray, decode: Decode) -> tuple[np.ndarray, np.ndarray]:
        """The scores that trees are to be ranked by, and the heads of the best."""
        return arcs, decode(arcs, np.arange(len(arcs)))

    def label(self, heads: np.ndarray) -> Labels:
        """Chooses relations for heads of the shape (sentences, words)."""
        scores = self._restricted(heads)
        return Labels(on_host(scores.argmax(-1)), scores)

    def crossing_cost(self, sentence: int, heads: np.ndarray) -> float:
        return 0.0

    def _restricted(self, heads: np.ndarray) -> ScoreArray:
        return self.relations.restrict(self._scores.relations(heads), heads)


class AgreementCosts(NamedTuple):
    """An `Agreement` by a model's ids."""

    pairs: PairCosts
    crossing: np.ndarray  # by UPOS

    @classmethod
    def of(
        cls, learned: Agreement, upos: Sequence[str], relations: Sequence[str]
    ) -> "AgreementCosts":
        pairs = PairCosts(
            learned.table(kinds.UPOS_AND_RELATION, upos, relations),
            learned.table(kinds.DIRECTION, kinds.DIRECTIONS, relations),
            learned.table(kinds.UNDER_RELATION, relations, relations),
            learned.table(kinds.SIBLINGS, relations, relations),
        )
        return cls(pairs, learned.table(kinds.CROSSING, [kinds.CROSSES], upos)[0])


class AgreeingLabeller(Labeller):
    """An arc that breaks the agreement pays for that, so its word may find a better head.

    The first trees that it labels may also change the UPOS in `tags`, and later ones keep them.
    """

    def __init__(
        self,
        relations: RelationSet,
        scores: TreeScores,
        costs: AgreementCosts,
        tags: TagChoice,
        sentences: Sequence[Sentence],
        keeps_relations: bool,
    ) -> None:
        super().__init__(relations, scores)
        self._costs, self._tags = costs, tags
        self._lengths = np.array(list(map(len, sentences)))
        self._kept = relations.gold_ids(sentences) if keeps_relations else None
        self._upos_scores = tags.upos_scores(self._lengths.max())
        self._upos = self._upos_scores.argmax(-1)
        # The heads that `settle` began with, which seldom change, their labels and their UPOS.
        self._first: tuple[np.ndarray, Labels, np.ndarray] | None = None

    def settle(self, arcs: np.ndarray, decode: Decode) -> tuple[np.ndarray, np.ndarray]:
        arcs, heads = super().settle(arcs.copy(), decode)
        self._uncross(arcs, heads, decode)
        first = heads[:, 1:].clip(min=0)
        labels, upos, regrets = self._settled_labels(first)
        self._first = first, labels, upos
        rows, words = np.nonzero(regrets > 0)
        arcs[rows, words + 1, heads[rows, words + 1]] -= regrets[rows, words]
        if len(changed := np.unique(rows)):
            heads[changed] = decode(arcs[changed], changed)
            self._uncross(arcs, heads, decode)
        return arcs, heads

    def label(self, heads: np.ndarray) -> Labels:
        first, self._first = self._first, None
        if first and np.array_equal(heads, first[0]):
            _, labels, upos = first
        else:
            labels, upos, _ = self._settled_labels(heads)
        for word in zip(*np.nonzero(upos != self._upos), strict=True):
            self._tags.change_upos(word, upos[word])
        self._upos = upos
        self._upos_scores = _only(upos, self._upos_scores)
        return labels

    def crossing_cost(self, sentence: int, heads: np.ndarray) -> float:
        costs = self._costs.crossing[self._upos[sentence, : len(heads) - 1]]
        return float(costs[crossing_arcs(heads)[1:]].sum())

    def _uncross(self, arcs: np.ndarray, heads: np.ndarray, decode: Decode) -> None:
        costs = self._costs.crossing[self._upos]
        for _ in range(_CROSSING_ROUNDS):
            changed = np.flatnonzero(charge_crossings(arcs, heads, self._lengths, costs))
            if not len(changed):
                break
            heads[changed] = decode(arcs[changed], changed)

    def _settled_labels(self, heads: np.ndarray) -> tuple[Labels, np.ndarray, np.ndarray]:
        """Returns the relations, the ids of the UPOS, and the arcs' regrets."""
        open_scores = scores = on_host(self._restricted(heads))
        if self._kept is not None:
            open_scores = np.where(
                self._kept[..., None] == NO_LABEL, scores, _only(self._kept, scores)
            )
        ids, upos = open_scores.argmax(-1), self._upos.copy()
        regrets = settle_labels(
            open_scores, self._upos_scores, heads, self._lengths, ids, upos, *self._costs.pairs
        )
        return Labels(ids, scores), upos, regrets


def _only(ids: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Scores of this shape, which allow nothing but the given ids."""
    is_given = ids[..., None] == np.arange(scores.shape[-1])
    return np.where(is_given, np.float32(0), np.float32(-np.inf))
