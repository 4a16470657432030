"""The targets of a training batch that mixes languages, each of which has labels of its own."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import by_language
from hierparse.annotation.codecs.codec import NO_LABEL, Decisions, padded_ids
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import annotated_heads


class MixedTargets(NamedTuple):
    """The arrays are numpy's or torch's.

    heads: (sentences, words).
    rows: by column, the rows of its output layer that any word of the batch chooses among.
    decisions: by column, the `gold` and `options` of its `Decisions`. Options count those `rows`.
    """

    heads: Any
    rows: dict[str, Any]
    decisions: dict[str, list[list[Any]]]

    def converted(self, convert: Callable[[Any], Any]) -> "MixedTargets":
        return MixedTargets(
            convert(self.heads),
            {column: convert(rows) for column, rows in self.rows.items()},
            {c: [list(map(convert, pair)) for pair in its] for c, its in self.decisions.items()},
        )


class MixedBatch(list[Sentence]):
    """Sentences of several languages, which bring their targets with them."""

    def __init__(self, sentences: Sequence[Sentence], targets: MixedTargets) -> None:
        super().__init__(sentences)
        self.targets = targets


class _Part(NamedTuple):
    """One language's share of a decision. Its options are rows of the shared output layer."""

    sentences: list[int]
    gold: np.ndarray  # (sentences, words, decisions)
    options: np.ndarray  # (sentences or 1, words or 1, decisions, options)


def mixed_targets(
    sentences: Sequence[Sentence], annotator_of: Callable[[str], Annotator]
) -> MixedTargets:
    heads = padded_ids(list(map(annotated_heads, sentences)))
    parts: dict[str, list[list[_Part]]] = {}
    for positions in by_language(sentences):
        own = [sentences[position] for position in positions]
        annotator = annotator_of(own[0].language)
        for column, rows in (annotator.rows or {}).items():
            of_column = parts.setdefault(column, [])
            if column in annotator.codecs:
                found = annotator.codecs[column].targets(own)
                of_column.append([_part(positions, decisions, rows) for decisions in found])
    targets = MixedTargets(heads, {}, {})
    for column, by_language_and_decision in parts.items():
        joined = [_joined(its, heads.shape) for its in zip(*by_language_and_decision, strict=True)]
        targets.rows[column], targets.decisions[column] = _with_used_rows(joined)
    return targets


def _part(positions: list[int], decisions: Decisions[np.ndarray], rows: Sequence[int]) -> _Part:
    options = np.arange(len(rows)) if decisions.options is None else decisions.options
    shared = np.array([*rows, NO_LABEL], np.int32)[options]
    return _Part(positions, decisions.gold, np.array(shared, ndmin=4))


def _joined(parts: Sequence[_Part], shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    _, words, decisions, options = np.max([part.options.shape for part in parts], axis=0)
    gold = np.full((*shape, decisions), NO_LABEL)
    joined = np.full((shape[0], shape[1] if words > 1 else 1, decisions, options), NO_LABEL, "i4")
    joined[..., 0] = 0  # padding too needs an option, or its softmax is NaN
    for sentences, its_gold, its_options in parts:
        for whole, part in (gold, its_gold), (joined, its_options):
            corner: Any = (sentences, *map(slice, part.shape[1:]))
            whole[corner] = part
    return gold, joined


def _with_used_rows(
    joined: Sequence[tuple[np.ndarray, np.ndarray]],
) -> tuple[np.ndarray, list[list[np.ndarray]]]:
    """Most lemma edits fit no word of a batch, and so are not scored."""
    is_used = np.zeros(max((options.max() for _, options in joined), default=0) + 2, bool)
    for _, options in joined:
        is_used[options] = True
    places = is_used.cumsum(dtype=np.int32) - 1
    places[NO_LABEL] = NO_LABEL
    rows = np.flatnonzero(is_used[:NO_LABEL])
    return rows, [[gold, places[options]] for gold, options in joined]
