"""What a teacher passes on beside its CoNLL-U: its doubts, its word vectors and its labels.

A folder of the teacher's output has a `NAME.npy` beside each `NAME.conllu`, with a `LESSON` for
each word, and one `teacher.json` with the record that the student starts from.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hierparse import files
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.codecs.codec import on_host, padded_ids
from hierparse.annotation.network_scores import Scores, Temperatures, softmax
from hierparse.record import Record
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import gold_heads

TEACHER_RECORD = "teacher.json"
VECTOR_DIM = 64
_CHOICES = 4

# The teacher's likeliest heads or labels of a word, and their probabilities. Those are all 0 in a
# column that the teacher lacks.
_DOUBT = np.dtype([("ids", np.int16, _CHOICES), ("shares", np.float16, _CHOICES)])
DOUBTED_COLUMNS = ("head", "deprel", "upos")
LESSON = np.dtype([*((c, _DOUBT) for c in DOUBTED_COLUMNS), ("vector", np.float16, VECTOR_DIM)])


def lessons_of(
    annotated: Sequence[Sentence], scores: Scores, annotator: Annotator, projection: np.ndarray
) -> list[np.ndarray]:
    """The lessons of each sentence of a batch. Its relations are those of the chosen heads."""
    assert scores.tree and annotator.relations
    temperatures = annotator.temperatures or Temperatures()
    heads = padded_ids(list(map(gold_heads, annotated))).clip(min=0)
    lengths = np.array(list(map(len, annotated)))
    is_head = np.arange(heads.shape[1] + 1) <= lengths[:, None, None]
    relations = annotator.relations.restrict(scores.tree.relations(heads), heads)
    columns = {
        "head": np.where(is_head, scores.tree.arcs[:, 1:], -np.inf) / temperatures.arcs,
        "deprel": on_host(relations) / temperatures.relations,
        **({"upos": on_host(scores.tags["upos"])} if "upos" in annotator.codecs else {}),
    }
    lessons = np.zeros(heads.shape, LESSON)
    for column, its_scores in columns.items():
        ids = np.argsort(-its_scores)[..., :_CHOICES]
        lessons[column]["ids"][..., : ids.shape[-1]] = ids
        shares = softmax(np.take_along_axis(its_scores, ids, -1))
        lessons[column]["shares"][..., : ids.shape[-1]] = shares
    # `einsum` stays on this thread, where a product of matrices would wake numpy's own.
    vectors = np.einsum("swd,dv->swv", on_host(scores.words), projection[:-1])
    lessons["vector"] = vectors + projection[-1]
    return [row[:length] for row, length in zip(lessons, lengths, strict=True)]


def fit_projection(vectors: np.ndarray) -> np.ndarray:
    """Maps (words, dim) to their principal components. The last row is a bias.

    The components are evened out halfway, so that the first few do not drown the rest.
    """
    mean = vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov(vectors - mean, rowvar=False))
    kept = (axes / variances.clip(min=1e-6) ** 0.25)[:, ::-1][:, :VECTOR_DIM]
    kept = np.pad(kept, [(0, 0), (0, VECTOR_DIM - kept.shape[1])])
    kept /= ((vectors - mean) @ kept).std()
    return np.vstack([kept, -mean @ kept]).astype(np.float32)


def lessons_beside(conllu: files.PathLike) -> Path:
    return Path(conllu).with_suffix(".npy")


def teacher_record(silver_path: files.PathLike) -> Record | None:
    """Returns None for CoNLL-U that `hierparse distill` did not write."""
    path = Path(files.expand(silver_path)[0]).with_name(TEACHER_RECORD)
    return Record.from_settings(json.loads(path.read_bytes())) if path.is_file() else None
