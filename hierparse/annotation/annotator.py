"""The one path from a network's scores to annotated sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hierparse.annotation.labels import LabelSet, RelationSet
from hierparse.decoding import decode
from hierparse.treebank.sentence import Sentence


@dataclass(frozen=True)
class TreeScores:
    """Arc scores as `decode` takes them, and the relation scores of whichever arcs win.

    `relations` maps heads (sentences, words) to scores (sentences, words, relations).
    """

    arcs: np.ndarray
    relations: Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scores:
    """`tags` maps a column to its (sentences, words, labels) scores."""

    tags: Mapping[str, np.ndarray] = field(default_factory=dict)
    tree: TreeScores | None = None


@dataclass(frozen=True)
class Annotator:
    tags: Sequence[LabelSet] = ()
    relations: RelationSet | None = None
    decoder: str = "mst"

    def annotate(self, sentences: Sequence[Sentence], scores: Scores) -> list[Sentence]:
        """Copies of the sentences with the best tags and the best tree filled in."""
        columns = {tags.column: _best(tags, scores.tags[tags.column]) for tags in self.tags}
        if scores.tree is not None and self.relations is not None:
            lengths = [len(sentence) for sentence in sentences]
            heads = decode(scores.tree.arcs, lengths, self.decoder)[:, 1:].clip(min=0)
            penalties = self.relations.penalties[(heads == 0).astype(np.intp)]
            columns["head"] = [list(map(str, row)) for row in heads.tolist()]
            columns["deprel"] = _best(self.relations, scores.tree.relations(heads) + penalties)
        return [
            sentence.with_columns(
                {name: rows[k][: len(sentence)] for name, rows in columns.items()}
            )
            for k, sentence in enumerate(sentences)
        ]


def _best(label_set: LabelSet, scores: np.ndarray) -> list[list[str]]:
    return [[label_set.labels[index] for index in row] for row in scores.argmax(-1).tolist()]
