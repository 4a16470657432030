"""Runs an export on onnxruntime."""

import importlib
import os
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import sorted_batches
from hierparse.annotation.labels import LabelSet, RelationSet
from hierparse.annotation.scores import Scores, Temperatures, TreeScores
from hierparse.annotation.words import require_tags
from hierparse.errors import HierparseError
from hierparse.exports.file import Export
from hierparse.exports.inputs import Input
from hierparse.treebank.sentence import BLANK, COLUMNS, FORM, Sentence

_GPU = "CUDAExecutionProvider"
# On a CPU, small batches stay in the cache.
_CPU_BATCH_WORDS, _GPU_BATCH_WORDS = 600, 20_000
_BATCH_TYPES = 256


def _import_onnxruntime() -> Any:
    """Its official builds report usage to Microsoft, unless this is set before the import."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return importlib.import_module("onnxruntime")


class ExportedModel:
    """Each call uses one core, and any number of threads may call at once."""

    def __init__(self, export: Export, cuda_device: int | None = None) -> None:
        onnxruntime = _import_onnxruntime()
        has_gpu = _GPU in onnxruntime.get_available_providers()
        if cuda_device is not None and cuda_device >= 0 and not has_gpu:
            raise HierparseError("an export needs the onnxruntime-gpu package to run on a GPU")
        self.on_gpu = has_gpu and cuda_device != -1
        providers: list[Any] = [(_GPU, {"device_id": cuda_device or 0})] if self.on_gpu else []
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        self._graphs = {
            name: onnxruntime.InferenceSession(graph, options, [*providers, "CPUExecutionProvider"])
            for name, graph in export.graphs.items()
        }
        settings = export.settings
        self._inputs = [Input(**fields) for fields in settings["inputs"]]
        self.annotator = Annotator(
            [LabelSet(**fields) for fields in settings["tags"]],
            settings["relations"] and RelationSet(**settings["relations"]),
            settings["decoder"],
            settings["temperatures"] and Temperatures(**settings["temperatures"]),
        )

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        if not any(map(len, sentences)):
            return
        for given in self._inputs:
            if given.column != "form" and BLANK not in given.entries:
                require_tags(sentences, given.column)
        vectors, rows = self._embed(sentences)
        lengths = np.array(list(map(len, sentences)), dtype=np.int32)
        starts = lengths.cumsum() - lengths
        budget = _GPU_BATCH_WORDS if self.on_gpu else _CPU_BATCH_WORDS
        for batch in sorted_batches(sentences, budget):
            # (words, batch), where padding repeats the last word
            steps = np.minimum(np.arange(lengths[batch].max())[:, None], lengths[batch] - 1)
            yield batch, self._score(vectors[rows[starts[batch] + steps]], lengths[batch])

    def _embed(self, sentences: Sequence[Sentence]) -> tuple[np.ndarray, np.ndarray]:
        """A vector for each distinct word with its given tags, and every word's row among them."""
        key = itemgetter(FORM, *(COLUMNS[given.column] for given in self._inputs))
        keys = [key(word) for sentence in sentences for word in sentence.words]
        types = sorted(dict.fromkeys(keys), key=lambda values: len(values[0]))
        vectors = []
        for start in range(0, len(types), _BATCH_TYPES):
            _, *columns = zip(*types[start : start + _BATCH_TYPES], strict=True)
            arrays: dict[str, np.ndarray] = {}
            for given, values in zip(self._inputs, columns, strict=True):
                arrays |= given.arrays(values)
            vectors.append(self._run("embedder", **arrays)["vectors"])
        rows = {values: row for row, values in enumerate(types)}
        return np.concatenate(vectors), np.array([rows[values] for values in keys])

    def _score(self, words: np.ndarray, lengths: np.ndarray) -> Scores:
        outputs = self._run("encoder", words=words, lengths=lengths)
        if "arcs" not in outputs:
            return Scores(outputs)
        arcs, states = outputs.pop("arcs"), outputs.pop("states")

        def relations(heads: np.ndarray) -> np.ndarray:
            return self._run("relations", states=states, heads=heads[..., None])["relations"]

        return Scores(outputs, TreeScores(arcs, relations))

    def _run(self, name: str, **arrays: np.ndarray) -> dict[str, np.ndarray]:
        graph = self._graphs[name]
        names = [output.name for output in graph.get_outputs()]
        return dict(zip(names, graph.run(names, arrays), strict=True))
