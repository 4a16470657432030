"""The one path from a network's scores to annotated sentences."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Protocol

from hierparse.annotation import kept
from hierparse.annotation.codecs import codec_from_settings
from hierparse.annotation.codecs.codec import Codec
from hierparse.annotation.codecs.labels import RelationSet, annotated_values
from hierparse.annotation.network_scores import Scores, Temperatures
from hierparse.annotation.options import PLAIN, Options
from hierparse.annotation.tree_finder import Tree, TreeFinder
from hierparse.errors import HierparseError
from hierparse.record import Record
from hierparse.treebank.sentence import Ranking, Sentence

# For each column, one sentence's values. They may run on into the padding.
Columns = Mapping[str, list[str]]


@dataclass(frozen=True)
class Annotator:
    """`temperatures` is None for a model that has not been calibrated."""

    tags: Sequence[Codec] = ()
    relations: RelationSet | None = None
    decoder: str = "mst"
    temperatures: Temperatures | None = None

    @classmethod
    def from_record(cls, record: Record) -> "Annotator":
        return cls(
            list(map(codec_from_settings, record.codecs)),
            RelationSet(**record.relations) if record.relations else None,
            record.decoder,
            Temperatures(**record.calibration) if record.calibration else None,
        )

    def record_fields(self) -> dict[str, Any]:
        return {
            "codecs": [codec.to_settings() for codec in self.tags],
            "relations": self.relations and asdict(self.relations),
            "decoder": self.decoder,
            "calibration": self.temperatures and asdict(self.temperatures),
        }

    def annotated_values(self, sentence: Sentence, column: str) -> list[str | None]:
        """A column with None where it is not annotated."""
        for codec in self.tags:
            if codec.column == column:
                return codec.annotated(sentence)
        return annotated_values(sentence, column)

    def annotate(
        self, sentences: Sequence[Sentence], scores: Scores, options: Options = PLAIN
    ) -> list[Sentence]:
        """Copies of the sentences with tags, lemmas and a tree filled in."""
        decoded = {c.column: c.decode(scores.tags[c.column], sentences) for c in self.tags}
        tags = [{name: rows[k] for name, rows in decoded.items()} for k in range(len(sentences))]
        if scores.tree is None or self.relations is None:
            return [self._fill(*pair, options) for pair in zip(sentences, tags, strict=True)]
        temperatures = self.temperatures or Temperatures()
        trees = TreeFinder(
            sentences, scores.tree, self.relations, self.decoder, temperatures, options
        ).find()
        return [self._with_trees(*row, options) for row in zip(sentences, tags, trees, strict=True)]

    def _with_trees(
        self, sentence: Sentence, tags: Columns, trees: Sequence[Tree], options: Options
    ) -> Sentence:
        sentence = sentence.without_remarks()
        results = []
        for rank, tree in enumerate(trees, start=1):
            result = self._fill(sentence, {**tags, **tree.columns}, options)
            if tree.confidences is not None:
                result = replace(result, confidences=tree.confidences)
            if tree.log_probability is not None:
                result = result.ranked(Ranking(rank, tree.log_probability))
            results.append(result)
        best, *others = results
        return replace(best, alternatives=tuple(others)) if others else best

    def _fill(self, sentence: Sentence, columns: Columns, options: Options) -> Sentence:
        words = len(sentence)
        columns = {name: values[:words] for name, values in columns.items()}
        if options.keep_annotation:
            return kept.fill_blanks(sentence, columns, self.annotated_values)
        return sentence.with_columns(columns)


class Scorer(Protocol):
    """What archives and exports have in common."""

    @property
    def annotator(self) -> Annotator: ...

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        """Batch by batch, the positions and scores of the sentences that have words."""
        ...


def require_probabilities(scorer: Scorer, options: Options) -> None:
    """Refuse a tagger, and warn of a parser that has not been calibrated, if the options care."""
    if options.needs_probabilities and scorer.annotator.relations is None:
        raise HierparseError("confidence, minimum risk and k best need a parser as the last model")
    if options.needs_probabilities and scorer.annotator.temperatures is None:
        logging.getLogger("hierparse").warning(
            "This model's probabilities are not calibrated; run `hierparse calibrate` on it."
        )


def annotate_with(
    scorer: Scorer, sentences: Sequence[Sentence], options: Options = PLAIN
) -> list[Sentence]:
    options.refuse_too_long(sentences, scorer.annotator.decoder)
    results = list(sentences)
    for batch, scores in scorer.score(sentences):
        annotated = scorer.annotator.annotate([sentences[k] for k in batch], scores, options)
        for position, result in zip(batch, annotated, strict=True):
            results[position] = result
    return results
