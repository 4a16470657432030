"""The one path from a network's scores to annotated sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from hierparse.annotation import kept
from hierparse.annotation.labels import RelationSet, annotated_values
from hierparse.annotation.options import PLAIN, Options
from hierparse.annotation.scores import Scores, Temperatures
from hierparse.annotation.trees import Tree, TreeFinder
from hierparse.codecs import codec_from_settings
from hierparse.codecs.codec import Codec
from hierparse.record import Record
from hierparse.treebank.remarks import with_confidence, with_rank, without_remarks
from hierparse.treebank.sentence import Sentence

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
        sentence = without_remarks(sentence)
        results = []
        for rank, tree in enumerate(trees, start=1):
            result = self._fill(sentence, {**tags, **tree.columns}, options)
            if tree.confidences is not None:
                result = with_confidence(result, tree.confidences)
            if tree.log_probability is not None:
                result = with_rank(result, rank, tree.log_probability)
            results.append(result)
        best, *others = results
        return replace(best, alternatives=tuple(others)) if others else best

    def _fill(self, sentence: Sentence, columns: Columns, options: Options) -> Sentence:
        words = len(sentence)
        columns = {name: values[:words] for name, values in columns.items()}
        if options.keep_annotation:
            return kept.fill_blanks(sentence, columns, self.annotated_values)
        return sentence.with_columns(columns)
