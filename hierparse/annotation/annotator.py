"""The one path from a network's scores to annotated sentences."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hierparse.annotation import kept
from hierparse.annotation.labels import LabelSet, RelationSet
from hierparse.annotation.options import PLAIN, Options
from hierparse.annotation.scores import Scores, Temperatures, TreeScores, softmax
from hierparse.decoding import TreeDistribution, decode
from hierparse.treebank.remarks import with_confidence, with_rank
from hierparse.treebank.sentence import Sentence

# For each column, the values of each sentence. They may run on into the padding.
Columns = dict[str, list[list[str]]]


@dataclass(frozen=True)
class Annotator:
    """`temperatures` is None for a model that has not been calibrated."""

    tags: Sequence[LabelSet] = ()
    relations: RelationSet | None = None
    decoder: str = "mst"
    temperatures: Temperatures | None = None

    def annotate(
        self, sentences: Sequence[Sentence], scores: Scores, options: Options = PLAIN
    ) -> list[Sentence]:
        """Copies of the sentences with tags and a tree filled in."""
        tags = {labels.column: labels.best(scores.tags[labels.column]) for labels in self.tags}
        if scores.tree is None or self.relations is None:
            return _fill(sentences, tags, options)
        if options == PLAIN:
            heads = decode(scores.tree.arcs, list(map(len, sentences)), self.decoder)
            tree, _ = _label(self.relations, scores.tree, heads[:, 1:].clip(min=0))
            return _fill(sentences, tags | tree, options)
        by_rank = self._ranks(sentences, tags, self.relations, scores.tree, options)
        results = [list(filter(None, trees)) for trees in zip(*by_rank, strict=True)]
        return [dataclasses.replace(best, alternatives=tuple(rest)) for best, *rest in results]

    def _ranks(
        self,
        sentences: Sequence[Sentence],
        tags: Columns,
        relations: RelationSet,
        scores: TreeScores,
        options: Options,
    ) -> Iterator[list[Sentence | None]]:
        """Each sentence's first tree, then its second, and so on, with None once it has no more."""
        temperatures = self.temperatures or Temperatures()
        distributions = list(self._distributions(sentences, relations, scores, options))
        trees = [_choose(distribution, options) for distribution in distributions]
        for rank, chosen in enumerate(itertools.zip_longest(*trees), start=1):
            heads = np.zeros((len(sentences), scores.arcs.shape[1] - 1), dtype=np.int64)
            for row, distribution, tree in zip(heads, distributions, chosen, strict=True):
                row[: len(distribution.best) - 1] = (distribution.best if tree is None else tree)[
                    1:
                ]
            columns, relation_scores = _label(relations, scores, heads)
            of_relation = softmax(relation_scores / temperatures.relations).max(-1)
            results: list[Sentence | None] = []
            for k, result in enumerate(_fill(sentences, tags | columns, options)):
                if (tree := chosen[k]) is not None and options.confidence:
                    of_head = distributions[k].marginals[range(1, len(tree)), tree[1:]]
                    is_kept = kept.has_relation(sentences[k]) & options.keep_annotation
                    of_both = of_head * np.where(is_kept, 1, of_relation[k, : len(result)])
                    result = with_confidence(result, temperatures.confidence(of_both).tolist())
                if tree is not None and options.k_best:
                    result = with_rank(result, rank, distributions[k].log_probability(tree))
                results.append(None if tree is None else result)
            yield results

    def _distributions(
        self,
        sentences: Sequence[Sentence],
        relations: RelationSet,
        scores: TreeScores,
        options: Options,
    ) -> Iterator[TreeDistribution]:
        arcs = scores.arcs.astype(np.float64)
        if options.keep_annotation:
            arcs[:, 1:] += kept.relation_costs(sentences, relations, scores)
        arcs /= (self.temperatures or Temperatures()).arcs
        for sentence, padded in zip(sentences, arcs, strict=True):
            matrix = padded[: len(sentence) + 1, : len(sentence) + 1]
            if options.keep_annotation:
                yield kept.trees_around(sentence, relations, matrix, self.decoder)
            else:
                yield TreeDistribution(matrix, self.decoder)


def _choose(distribution: TreeDistribution, options: Options) -> list[np.ndarray]:
    if options.minimum_risk:
        return [distribution.minimum_risk()]
    return list(itertools.islice(distribution.ranked(), options.k_best or 1))


def _label(
    relations: RelationSet, tree: TreeScores, heads: np.ndarray
) -> tuple[Columns, np.ndarray]:
    scores = relations.restrict(tree.relations(heads), heads)
    written = [list(map(str, row)) for row in heads.tolist()]
    return {"head": written, "deprel": relations.best(scores)}, scores


def _fill(sentences: Sequence[Sentence], columns: Columns, options: Options) -> list[Sentence]:
    fill = kept.fill_blanks if options.keep_annotation else Sentence.with_columns
    return [
        fill(sentence, {name: rows[k][: len(sentence)] for name, rows in columns.items()})
        for k, sentence in enumerate(sentences)
    ]
