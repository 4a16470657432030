"""From arc and relation scores to the HEAD and DEPREL columns, and their probabilities."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hierparse.annotation import kept
from hierparse.annotation.codecs.codec import on_host, padded_ids
from hierparse.annotation.decoding import NO_HEAD, TreeDistribution, decode
from hierparse.annotation.labeller import Labeller, Labels
from hierparse.annotation.network_scores import Temperatures, TreeScores, softmax
from hierparse.annotation.options import Options
from hierparse.treebank.sentence import Sentence

# Of the next best trees, so many times as many are looked at for ones that cross no more arcs.
_LOOK_AHEAD = 5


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
    labeller: Labeller
    decoder: str
    temperatures: Temperatures
    options: Options

    def find(self) -> list[list[Tree]]:
        """Each sentence's trees, the best first."""
        arcs, heads = self.labeller.settle(self._arcs(), self._decode)
        if not self.options.needs_probabilities:
            columns, _ = self._label(heads[:, 1:].clip(min=0))
            return [[Tree(of_sentence)] for of_sentence in columns]
        tempered = arcs.astype(np.float64) / self.temperatures.arcs
        distributions = list(map(self._distribution, self.sentences, tempered))
        candidates = list(itertools.starmap(self._candidates, enumerate(distributions)))
        # Relations are scored for a whole batch, so a sentence with few trees repeats its last.
        by_rank = [
            self._describe(
                [heads[min(rank, len(heads) - 1)] for heads in candidates], distributions
            )
            for rank in range(max(map(len, candidates)))
        ]
        by_sentence = zip(zip(*by_rank, strict=True), candidates, strict=True)
        return [list(trees[: len(heads)]) for trees, heads in by_sentence]

    def _arcs(self) -> np.ndarray:
        if not self.options.keep_annotation:
            return self.scores.arcs
        arcs = self.scores.arcs.astype(np.float64)
        arcs[:, 1:] += kept.relation_costs(self.sentences, self.labeller.relations, self.scores)
        return arcs

    def _decode(self, arcs: np.ndarray, rows: np.ndarray) -> np.ndarray:
        sentences = [self.sentences[row] for row in rows]
        if not self.options.keep_annotation:
            return decode(arcs, list(map(len, sentences)), self.decoder)
        heads = np.full(arcs.shape[:2], NO_HEAD)
        for row, distribution in zip(heads, map(self._distribution, sentences, arcs), strict=True):
            row[: len(distribution.best)] = distribution.best
        return heads

    def _distribution(self, sentence: Sentence, padded: np.ndarray) -> TreeDistribution:
        arcs = padded[: len(sentence) + 1, : len(sentence) + 1]
        if self.options.keep_annotation:
            return kept.trees_around(sentence, self.labeller.relations, arcs, self.decoder)
        return TreeDistribution(arcs, self.decoder)

    def _candidates(self, sentence: int, distribution: TreeDistribution) -> list[np.ndarray]:
        """A tree that crosses arcs where the best does not comes in only if others are lacking."""
        limit = self.labeller.crossing_cost(sentence, distribution.best)
        if self.options.minimum_risk:
            safest = distribution.minimum_risk()
            is_sound = self.labeller.crossing_cost(sentence, safest) <= limit
            return [safest if is_sound else distribution.best]
        count = self.options.k_best or 1
        sound: list[tuple[int, np.ndarray]] = []
        crossing: list[tuple[int, np.ndarray]] = []
        for rank, heads in enumerate(itertools.islice(distribution.ranked(), _LOOK_AHEAD * count)):
            is_sound = self.labeller.crossing_cost(sentence, heads) <= limit
            (sound if is_sound else crossing).append((rank, heads))
            if len(sound) == count:
                break
        return [heads for _, heads in sorted([*sound, *crossing][:count])]

    def _describe(
        self, trees: Sequence[np.ndarray], distributions: Sequence[TreeDistribution]
    ) -> list[Tree]:
        """One tree of each sentence, given as heads with ROOT's in front."""
        columns, labels = self._label(padded_ids([t[1:] for t in trees]).clip(min=0))
        shares = softmax(on_host(labels.scores) / self.temperatures.relations)
        of_relations = np.take_along_axis(shares, labels.ids[..., None], -1)[..., 0]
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

    def _label(self, heads: np.ndarray) -> tuple[list[dict[str, list[str]]], Labels]:
        """Each sentence's two columns for these (sentences, words)."""
        labels = self.labeller.label(heads)
        numerals = np.array(list(map(str, range(heads.shape[1] + 1))), dtype=object)
        rows = zip(numerals[heads].tolist(), self.labeller.relations.named(labels.ids), strict=True)
        return [{"head": row, "deprel": relations} for row, relations in rows], labels
