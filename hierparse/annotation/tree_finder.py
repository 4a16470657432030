"""From arc and relation scores to the HEAD and DEPREL columns, and their probabilities."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hierparse.annotation import kept
from hierparse.annotation.codecs.codec import ScoreArray, on_host, padded_ids
from hierparse.annotation.codecs.labels import RelationSet
from hierparse.annotation.decoding import TreeDistribution, decode
from hierparse.annotation.network_scores import Temperatures, TreeScores, softmax
from hierparse.annotation.options import Options
from hierparse.treebank.sentence import Sentence


@dataclass(frozen=True)
class Tree:
    """One sentence's `head` and `deprel`, with whatever else the options ask for."""

    columns: dict[str, list[str]]
    confidences: list[float] | None = None
    log_probability: float | None = None


@dataclass(frozen=True)
class TreeFinder:
    """The search for the trees of one batch."""

    sentences: Sequence[Sentence]
    scores: TreeScores
    relations: RelationSet
    decoder: str
    temperatures: Temperatures
    options: Options

    def find(self) -> list[list[Tree]]:
        """Each sentence's trees, the best first."""
        if not self.options.needs_probabilities and not self.options.keep_annotation:
            heads = decode(self.scores.arcs, list(map(len, self.sentences)), self.decoder)
            columns, _ = self._label(heads[:, 1:].clip(min=0))
            return [[Tree(of_sentence)] for of_sentence in columns]
        distributions = self._distributions()
        candidates = list(map(self._candidates, distributions))
        # Relations are scored for a whole batch, so a sentence with few trees repeats its last.
        by_rank = [
            self._describe(
                [heads[min(rank, len(heads) - 1)] for heads in candidates], distributions
            )
            for rank in range(max(map(len, candidates)))
        ]
        by_sentence = zip(zip(*by_rank, strict=True), candidates, strict=True)
        return [list(trees[: len(heads)]) for trees, heads in by_sentence]

    def _distributions(self) -> list[TreeDistribution]:
        arcs = self.scores.arcs.astype(np.float64)
        if self.options.keep_annotation:
            arcs[:, 1:] += kept.relation_costs(self.sentences, self.relations, self.scores)
        arcs /= self.temperatures.arcs
        return list(map(self._distribution, self.sentences, arcs))

    def _distribution(self, sentence: Sentence, padded: np.ndarray) -> TreeDistribution:
        arcs = padded[: len(sentence) + 1, : len(sentence) + 1]
        if self.options.keep_annotation:
            return kept.trees_around(sentence, self.relations, arcs, self.decoder)
        return TreeDistribution(arcs, self.decoder)

    def _candidates(self, distribution: TreeDistribution) -> list[np.ndarray]:
        if self.options.minimum_risk:
            return [distribution.minimum_risk()]
        return list(itertools.islice(distribution.ranked(), self.options.k_best or 1))

    def _describe(
        self, trees: Sequence[np.ndarray], distributions: Sequence[TreeDistribution]
    ) -> list[Tree]:
        """One tree of each sentence, given as heads with ROOT's in front."""
        columns, relation_scores = self._label(padded_ids([t[1:] for t in trees]).clip(min=0))
        of_relations = softmax(on_host(relation_scores) / self.temperatures.relations).max(-1)
        described = []
        for k, (heads, distribution) in enumerate(zip(trees, distributions, strict=True)):
            confidences = log_probability = None
            if self.options.confidence:
                of_heads = distribution.marginals[np.arange(1, len(heads)), heads[1:]]
                confidences = self._confidences(self.sentences[k], of_heads, of_relations[k])
            if self.options.k_best:
                log_probability = distribution.log_probability(heads)
            described.append(Tree(columns[k], confidences, log_probability))
        return described

    def _confidences(
        self, sentence: Sentence, of_heads: np.ndarray, of_relations: np.ndarray
    ) -> list[float]:
        is_kept = kept.has_relation(sentence) & self.options.keep_annotation
        of_both = of_heads * np.where(is_kept, 1, of_relations[: len(sentence)])
        return list(self.temperatures.confidence(of_both).tolist())

    def _label(self, heads: np.ndarray) -> tuple[list[dict[str, list[str]]], ScoreArray]:
        """Each sentence's two columns for these (sentences, words), and the relations' scores."""
        scores = self.relations.restrict(self.scores.relations(heads), heads)
        numerals = np.array(list(map(str, range(heads.shape[1] + 1))), dtype=object)
        rows = zip(numerals[heads].tolist(), self.relations.best(scores), strict=True)
        return [{"head": row, "deprel": labels} for row, labels in rows], scores
