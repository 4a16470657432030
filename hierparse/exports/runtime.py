"""Runs an export on onnxruntime."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.batching import sorted_batches
from hierparse.annotation.scores import Scores, TreeScores
from hierparse.errors import HierparseError
from hierparse.exports.file import Export
from hierparse.exports.inputs import Input
from hierparse.features.given_tags import require_tags
from hierparse.features.word_types import WordTypes
from hierparse.onnx_sessions import import_onnxruntime, open_session
from hierparse.treebank.sentence import BLANK, COLUMNS, FORM, Sentence

_GPU = "CUDAExecutionProvider"
# On a CPU, small batches stay in the cache.
_CPU_BATCH_WORDS, _GPU_BATCH_WORDS = 600, 20_000
_BATCH_TYPES = 256


class ExportedModel:
    """Each call uses one core, and any number of threads may call at once."""

    def __init__(self, export: Export, cuda_device: int | None = None) -> None:
        has_gpu = _GPU in import_onnxruntime().get_available_providers()
        if cuda_device is not None and cuda_device >= 0 and not has_gpu:
            raise HierparseError("an export needs the onnxruntime-gpu package to run on a GPU")
        self.on_gpu = has_gpu and cuda_device != -1
        providers = [(_GPU, {"device_id": cuda_device or 0})] if self.on_gpu else []
        self._graphs = {name: open_session(g, providers) for name, g in export.graphs.items()}
        self._arguments = export, cuda_device
        self.record = export.record
        self.annotator = Annotator.from_record(self.record)
        self._inputs = [Input(**fields) for fields in self.record.inputs]

    def __reduce__(self) -> tuple[type, tuple[Export, int | None]]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return ExportedModel, self._arguments

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        if not any(map(len, sentences)):
            return
        for given in self._inputs:
            if given.column != "form" and BLANK not in given.entries:
                require_tags(sentences, given.column)
        key = itemgetter(FORM, *(COLUMNS[given.column] for given in self._inputs))
        types = WordTypes([list(map(key, sentence.words)) for sentence in sentences])
        vectors = self._embed(types.values)
        budget = _GPU_BATCH_WORDS if self.on_gpu else _CPU_BATCH_WORDS
        for batch in sorted_batches(sentences, budget):
            yield batch, self._score(vectors[types.positions(batch).T], types.lengths[batch])

    def _embed(self, types: Sequence[tuple[str, ...]]) -> np.ndarray:
        """A vector for each distinct word, given as its form and then its value for each input."""
        by_length = np.argsort([len(form) for form, *_ in types], kind="stable")
        vectors = []
        for start in range(0, len(types), _BATCH_TYPES):
            batch = [types[row] for row in by_length[start : start + _BATCH_TYPES].tolist()]
            _, *columns = zip(*batch, strict=True)
            arrays: dict[str, np.ndarray] = {}
            for given, values in zip(self._inputs, columns, strict=True):
                arrays |= given.arrays(values)
            vectors.append(self._run("embedder", **arrays)["vectors"])
        return np.concatenate(vectors)[by_length.argsort()]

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
