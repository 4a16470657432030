"""The gold tags, heads and relations that a model disbelieves."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hierparse.annotation.annotator import Annotator, Scorer
from hierparse.annotation.codecs.codec import on_host, padded_ids
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.network_scores import Scores, TreeScores
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import read_heads

# In nats, as all doubts are. A label that the model has never seen may be rare and yet right.
_UNSEEN_DOUBT = 8.0
# They even out how sure models are, in each column, when it is they that are wrong.
_WEIGHTS = {"upos": 1.35, "head": 1.2, "xpos": 0.8, "feats": 0.15}

Doubt = dict[str, Any]
# For each word: by how much the model's choice beats the gold value, and that choice.
Judged = list[tuple[float, str]]


def find_doubts(scorer: Scorer, gold: Sequence[Sentence]) -> Iterator[Doubt]:
    """For each word that the model disagrees with, the column in which it does so most."""
    for batch, scores in scorer.score(gold):
        sentences = [gold[position] for position in batch]
        annotator = scorer.annotator_of(sentences[0].language)
        judged = _judge_tags(annotator, scores, sentences)
        if scores.tree is not None:
            judged |= _judge_trees(annotator, scores.tree, sentences)
        for k, sentence in enumerate(sentences):
            yield from _entries(sentence, {column: rows[k] for column, rows in judged.items()})


def _entries(sentence: Sentence, judged: dict[str, Judged]) -> Iterator[Doubt]:
    forms = sentence.column("form")
    for word, form in enumerate(forms):
        doubts = {c: _WEIGHTS.get(c, 1) * of_words[word][0] for c, of_words in judged.items()}
        column = max(doubts, key=doubts.__getitem__)
        if doubts[column] > 0:
            yield {
                "file": sentence.source,
                "line": sentence.line_of(word),
                "word": word + 1,
                "form": form,
                "column": column,
                "gold": sentence.column(column)[word],
                "suggestion": judged[column][word][1],
                "doubt": round(doubts[column], 2),
                "sentence": forms,
            }


def _judge_tags(
    annotator: Annotator, scores: Scores, sentences: Sequence[Sentence]
) -> dict[str, list[Judged]]:
    judged = {}
    for codec in annotator.tags:
        if isinstance(codec, LabelSet):
            rows = zip(on_host(scores.tags[codec.column]), sentences, strict=True)
            judged[codec.column] = [
                _judge(codec, list(map(codec.label_scores, row[: len(s)])), codec.annotated(s))
                for row, s in rows
            ]
    return judged


def _judge_trees(
    annotator: Annotator, scores: TreeScores, sentences: Sequence[Sentence]
) -> dict[str, list[Judged]]:
    """Each word is judged alone, so heads need not form a tree. A relation has its gold head."""
    relations = annotator.relations
    assert relations is not None
    heads = padded_ids(list(map(read_heads, sentences)))
    of_relations = on_host(scores.relations(heads.clip(min=0)))
    judged: dict[str, list[Judged]] = {"head": [], "deprel": []}
    for k, sentence in enumerate(sentences):
        size = len(sentence)
        arcs = scores.arcs[k, 1 : size + 1, : size + 1].copy()
        np.fill_diagonal(arcs[:, 1:], arcs.min())
        judged["head"].append(
            [
                (0.0 if head < 0 else float(row.max() - row[head]), str(row.argmax()))
                for row, head in zip(arcs, heads[k], strict=False)
            ]
        )
        values = zip(sentence.column("deprel"), heads[k], strict=False)
        given = [None if label == BLANK or head < 0 else label for label, head in values]
        judged["deprel"].append(_judge(relations, of_relations[k, :size], given))
    return judged


def _judge(codec: LabelSet, scores: Any, gold: Sequence[str | None]) -> Judged:
    def doubt(row: np.ndarray, label: str | None) -> float:
        if label is None:
            return 0.0
        return float(row.max() - row[codec.ids[label]]) if label in codec.ids else _UNSEEN_DOUBT

    pairs = zip(scores, gold, strict=True)
    return [(doubt(row, label), codec.labels[row.argmax()]) for row, label in pairs]
