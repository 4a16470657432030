"""Runs an export on onnxruntime."""

import itertools
import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import sorted_batches, window_words
from hierparse.annotation.featuriser import (
    TransformerInput,
    WordTypes,
    input_column,
    input_from_settings,
    length_bands,
    needed_tags,
    require_tags,
)
from hierparse.annotation.network_scores import Scores, TreeScores
from hierparse.errors import HierparseError, blaming
from hierparse.files.onnx_sessions import import_onnxruntime, open_session
from hierparse.languages.recent import RecentLanguages
from hierparse.migrations import LONG_MARKS
from hierparse.record import Record
from hierparse.text.typography import plain
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence

if TYPE_CHECKING:
    from hierparse.encoder.runtime import Encoder

logger = logging.getLogger("hierparse")

_GPU = "CUDAExecutionProvider"
# The words of a batch, and how many of them may be padding: about what one more batch costs.
# On a CPU, small batches stay in the cache. ELMo's weights do not, so it reads them less often.
_CPU_BATCH, _CONTEXT_BATCH, _GPU_BATCH = (900, 100), (2_000, math.inf), (20_000, math.inf)
_BATCH_TYPES, _REMEMBERED_TYPES = 256, 20_000
# Enough for many sentences to have as many pieces as another, and so to share a batch.
TRANSFORMER_WINDOW_WORDS = 3_000


class ExportedModel:
    """Each call uses one core, and any number of threads may call at once."""

    def __init__(
        self, record: Record, graphs: Mapping[str, bytes], cuda_device: int | None = None
    ) -> None:
        self.record = record
        self._arguments = record, graphs, cuda_device
        self.annotator = Annotator.from_record(self.record)
        self._annotators: RecentLanguages[Annotator] = RecentLanguages()
        self._remembered: dict[str, np.ndarray] = {}
        self._inputs = list(map(input_from_settings, self.record.inputs))
        self._columns = list(dict.fromkeys(["form", *(given.column for given in self._inputs)]))
        own = dict(graphs)
        self._encoders = {
            given.name: _open_encoder(given, own.pop(given.graph))
            for given in self._inputs
            if isinstance(given, TransformerInput)
        }
        self._graphs = _open_graphs(own, cuda_device, record.int8)
        self.on_gpu = all(_GPU in graph.get_providers() for graph in self._graphs.values())
        # A byte counts as a weight.
        weights = sum(len(graph) for name, graph in own.items() if name != "embedder")
        self.cpu_window_words = (
            TRANSFORMER_WINDOW_WORDS if self._encoders else window_words(weights)
        )

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return ExportedModel, self._arguments

    def is_small(self, language: str) -> bool:
        return not (self._encoders or self.on_gpu)

    def annotator_of(self, language: str) -> Annotator:
        if language not in self.record.languages:
            return self.annotator
        return self._annotators.get(language, self._open_annotator)

    def _open_annotator(self, language: str) -> Annotator:
        with blaming("<model>", f"its part for {language} is damaged"):
            return Annotator.from_record(self.record.of_language(language))

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        for batch, words, lengths in self.embed(sentences):
            scores = self._score(words, lengths, self.annotator_of(sentences[batch[0]].language))
            yield batch, replace(scores, words=words.swapaxes(0, 1))

    def try_one_word(self) -> None:
        """Raises if the graphs do not fit the record and each other."""
        word = Sentence.from_words(["a"], {column: ["a"] for column in TAG_COLUMNS})
        ((_, scores),) = self.score([word])
        for codec in self.annotator.tags:
            scores.tags[codec.column].reshape(len(codec))
        if scores.tree and self.annotator.relations:
            scores.tree.relations(np.zeros((1, 1), np.int64)).reshape(len(self.annotator.relations))

    def embed(
        self, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
        """Batch by batch: the sentences' positions, vectors (words, batch, dim) and lengths."""
        if not any(map(len, sentences)):
            return
        for column in needed_tags(self._inputs):
            require_tags(sentences, column)
        types = WordTypes(list(map(self._keys, sentences)))
        vectors = self._vectors_of(types.values)
        encoded = {name: _encode(encoder, sentences) for name, encoder in self._encoders.items()}
        for batch in sorted_batches(sentences, *self._batch_limits()):
            words, lengths = vectors[types.positions(batch).T], types.lengths[batch]
            if "context" in self._graphs:
                layers = {name: _padded([of[k] for k in batch]) for name, of in encoded.items()}
                words = self._run("context", words=words, lengths=lengths, **layers)["vectors"]
            yield batch, words, lengths

    def _batch_limits(self) -> tuple[int, float]:
        if self.on_gpu:
            return _GPU_BATCH
        is_large = "context" in self._graphs and not self._encoders
        return _CONTEXT_BATCH if is_large else _CPU_BATCH

    def _keys(self, sentence: Sentence) -> list[str]:
        """Each word's values in the columns that the model reads, with tabs between them."""
        forms, *others = (input_column(sentence, column) for column in self._columns)
        return list(map("\t".join, zip(forms, *others, strict=True))) if others else forms

    def _vectors_of(self, keys: Sequence[str]) -> np.ndarray:
        if "embedder" not in self._graphs:
            return np.zeros((len(keys), 0), np.float32)
        if len(self._remembered) > _REMEMBERED_TYPES:
            self._remembered = {}  # a new one, since another thread may be reading the old
        known = self._remembered
        if new := [key for key in keys if key not in known]:
            known.update(zip(new, self._embed_types(new), strict=True))
        return np.concatenate([known[key] for key in keys]).reshape(len(keys), -1)

    def _embed_types(self, keys: Sequence[str]) -> np.ndarray:
        cells = np.array("\t".join(keys).split("\t"), dtype=object).reshape(len(keys), -1)
        columns = dict(zip(self._columns, cells.T, strict=True))
        columns["form"][:] = list(map(plain, columns["form"]))
        batches, vectors = _of_equal_length(columns["form"].tolist()), []
        for rows in batches:
            arrays: dict[str, np.ndarray] = {}
            for given in self._inputs:
                arrays |= given.arrays(columns[given.column][rows].tolist())
            vectors.append(self._run("embedder", **arrays)["vectors"])
        return np.concatenate(vectors)[np.concatenate(batches).argsort()]

    def _score(self, words: np.ndarray, lengths: np.ndarray, annotator: Annotator) -> Scores:
        rows = {f"rows.{c}": np.array(p, np.int64) for c, p in (annotator.rows or {}).items()}
        encoded = {name: rows.pop(name) for name in ["rows.deprel"] if name in rows}
        outputs = self._run("encoder", words=words, lengths=lengths, **rows)
        if self.annotator.relations is None:
            return Scores(outputs)
        names = [given.name for given in self._graphs["relations"].get_inputs()]
        encoded |= {name: outputs.pop(name) for name in names if name in outputs}

        def relations(heads: np.ndarray, sentences: np.ndarray | None = None) -> np.ndarray:
            some = {} if sentences is None else {"states": encoded["states"][sentences]}
            return self._run("relations", heads=heads[..., None], **encoded | some)["relations"]

        if (arcs := outputs.pop("arcs", None)) is not None:
            return Scores(outputs, TreeScores(arcs, _RelationsOfChangedTrees(relations)))
        penalties = self.annotator.relations.penalties
        arcs = _best_relation_scores(relations, penalties, len(lengths), len(words))
        return Scores(outputs, TreeScores(arcs, relations))

    def _run(self, name: str, **arrays: np.ndarray) -> dict[str, np.ndarray]:
        graph = self._graphs[name]
        names = [output.name for output in graph.get_outputs()]
        return dict(zip(names, graph.run(names, arrays), strict=True))


class _RelationsOfChangedTrees:
    """A batch is labelled again when a few trees have changed. The rest keep their scores."""

    def __init__(self, score: Callable[[np.ndarray, np.ndarray | None], np.ndarray]) -> None:
        self._score = score
        self._last: tuple[np.ndarray, np.ndarray] | None = None

    def __call__(self, heads: np.ndarray) -> np.ndarray:
        if self._last is None:
            scores = self._score(heads, None)
        else:
            earlier, scores = self._last[0], self._last[1].copy()
            if len(changed := np.flatnonzero((heads != earlier).any(1))):
                scores[changed] = self._score(heads[changed], changed)
        self._last = heads.copy(), scores
        return scores


def _open_graphs(
    graphs: Mapping[str, bytes], cuda_device: int | None, int8: bool
) -> dict[str, Any]:
    """onnxruntime lists a provider that it was built with, and only a session shows if it works."""
    is_asked = cuda_device is not None and cuda_device >= 0
    has_gpu = _GPU in import_onnxruntime().get_available_providers()
    if is_asked and not has_gpu:
        raise HierparseError("an export needs the onnxruntime-gpu package to run on a GPU")
    if is_asked and int8:
        logger.warning("This export runs on the CPU, since 8-bit operators exist only there.")
    providers = (
        [(_GPU, {"device_id": cuda_device or 0})]
        if has_gpu and cuda_device != -1 and not int8
        else []
    )
    sessions = {name: open_session(graph, providers) for name, graph in graphs.items()}
    if providers and not all(_GPU in session.get_providers() for session in sessions.values()):
        cause = "onnxruntime cannot use the GPU; are CUDA and cuDNN installed for it?"
        if is_asked:
            raise HierparseError(cause)
        logger.warning(f"This export runs on the CPU, as {cause}")
    return sessions


def _open_encoder(given: TransformerInput, graph: bytes) -> "Encoder":
    from hierparse.encoder.runtime import shared_encoder  # slow to import

    return shared_encoder(given.settings, graph)


def _encode(encoder: "Encoder", sentences: Sequence[Sentence]) -> dict[int, np.ndarray]:
    words = [list(map(plain, input_column(sentence, "form"))) for sentence in sentences]
    return dict(encoder.encode(encoder.split(words)))


def _padded(sentences: Sequence[np.ndarray]) -> np.ndarray:
    """(words, batch, dim)"""
    shape = max(map(len, sentences)), len(sentences), sentences[0].shape[1]
    padded = np.zeros(shape, np.float32)
    for number, vectors in enumerate(sentences):
        padded[: len(vectors), number] = vectors
    return padded


def _of_equal_length(words: Sequence[str]) -> list[np.ndarray]:
    """Batches of positions. The character models of an export know no padding."""
    lengths = [-len(word) if word in LONG_MARKS else len(word) for word in words]
    groups = length_bands(np.array(lengths), step=1)
    parts = (np.split(group, range(_BATCH_TYPES, len(group), _BATCH_TYPES)) for group in groups)
    return list(itertools.chain.from_iterable(parts))


def _best_relation_scores(
    relations: Callable[[np.ndarray], np.ndarray], penalties: np.ndarray, batch: int, words: int
) -> np.ndarray:
    """The segment parser's arcs, one head at a time, which keeps memory linear in the length."""
    arcs = np.zeros((batch, words + 1, words + 1), np.float32)
    for head in range(words + 1):
        scores = relations(np.full((batch, words), head, np.int64))
        arcs[:, 1:, head] = (scores + penalties[int(head == 0)]).max(-1)
    return arcs
