"""Opens a model, be it an archive or an export, so that its users need not ask which."""

import json
import textwrap
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, ClassVar

from hierparse import files, migrations
from hierparse.annotation.annotator import Annotator, Scorer
from hierparse.annotation.batching import MAX_WINDOW_WORDS
from hierparse.annotation.decoding.best_trees import DECODERS
from hierparse.annotation.featuriser import input_from_settings
from hierparse.errors import HierparseError, InputError, blaming
from hierparse.files import PathLike
from hierparse.files.model_archive import (
    VOCABULARY,
    UnpackedArchive,
    files_below,
    names_hierparse,
    unpacked_archive,
    write_archive,
)
from hierparse.files.packed import zipped_files
from hierparse.inference.export_runtime import ExportedModel
from hierparse.inference.plugins import import_plugins
from hierparse.inference.streaming import cpu_threads
from hierparse.languages.catalogue import DEFAULT_MODEL, MODELS, find_model
from hierparse.record import ARCHIVE_PATH, EXPORT_PATH, Record, holds_record

if TYPE_CHECKING:
    from hierparse.predictors import SentencePredictor
    from hierparse.predictors.model_scorer import ModelScorer

MAX_EXPORT_BYTES = 4 * 10**9  # unpacked; ONNX itself allows half of that for a graph
_GRAPH_LIST, _GRAPH_ENDING = "graphs.txt", ".onnx"
# Sentences are sorted by length within a window. Larger ones waste less on padding.
_GPU_WINDOW_WORDS = 100_000


@dataclass(frozen=True)
class Stage:
    """A loaded model. `threads` is how many windows it should be given at once."""

    scorer: Scorer
    threads: int
    window_words: int

    def is_small(self, language: str) -> bool:
        """Whether this language goes to an export on the CPU that has no transformer."""
        ask = getattr(self.scorer, "is_small", None)
        return ask is not None and ask(language)


@dataclass(frozen=True)
class ModelFile(ABC):
    """A model that is open and whole. Only `stage` and `predictor` build anything from it."""

    kind: ClassVar[str]
    max_window_words: ClassVar[int]  # on a CPU; a large model gets fewer

    path: Path
    record: Record

    @property
    def labels(self) -> dict[str, list[str]]:
        return self.record.labels

    @property
    def only_tokenizes(self) -> bool:
        """A model that only tokenizes needs no stage, since its record holds all of it."""
        return self.record.tokenizer is not None and not self.record.columns

    @abstractmethod
    def stage(self, cuda_device: int | None) -> Stage: ...

    @abstractmethod
    def predictor(self, cuda_device: int | None) -> "SentencePredictor": ...

    @abstractmethod
    def save_with(self, record: Record, output: PathLike) -> None:
        """Writes a copy that has another record."""

    def _as_stage(self, scorer: "ExportedModel | ModelScorer", on_gpu: bool, threads: int) -> Stage:
        if on_gpu:
            # While one window is on the GPU, the other is indexed or decoded.
            return Stage(scorer, 2, _GPU_WINDOW_WORDS)
        return Stage(scorer, threads, min(scorer.cpu_window_words, self.max_window_words))


@dataclass(frozen=True)
class Export(ModelFile):
    """A zip of the record, as `model.json`, and ONNX graphs."""

    kind, max_window_words = "export", 12_000

    graphs: dict[str, bytes]

    def stage(self, cuda_device: int | None) -> Stage:
        with blaming(self.path, "it cannot be loaded"):
            scorer = ExportedModel(self.record, self.graphs, cuda_device)
            scorer.try_one_word()
        return self._as_stage(scorer, scorer.on_gpu, cpu_threads())

    def predictor(self, cuda_device: int | None) -> "SentencePredictor":
        cause = "this is an export; name the model.tar.gz that it came from"
        raise InputError(self.path, None, cause)

    def save_with(self, record: Record, output: PathLike) -> None:
        write_export(record, self.graphs, output)


@dataclass(frozen=True)
class Archive(ModelFile):
    """What `allennlp train` writes: a config, a vocabulary with the record in it, and weights."""

    kind, max_window_words = "archive", MAX_WINDOW_WORDS

    unpacked: UnpackedArchive

    @property
    def labels(self) -> dict[str, list[str]]:
        if self.record.columns:
            return self.record.labels
        folder, config, _ = self.unpacked
        return migrations.labels_of_archive(config["model"], folder / VOCABULARY)

    def stage(self, cuda_device: int | None) -> Stage:
        predictor = self.predictor(cuda_device)
        # torch has threads of its own.
        return self._as_stage(predictor.scorer, predictor.cuda_device >= 0, threads=1)

    def predictor(self, cuda_device: int | None) -> "SentencePredictor":
        import_plugins()
        import torch
        from allennlp.models import load_archive

        from hierparse.models import SentenceModel
        from hierparse.predictors import SentencePredictor

        if cuda_device is None:
            cuda_device = 0 if torch.cuda.is_available() else -1
        with blaming(self.path, "it cannot be loaded"):
            try:
                archive = load_archive(self.unpacked.folder, cuda_device)
            except OSError as error:
                cause = "it cannot open something that it needs, such as a transformer"
                raise HierparseError(f"{cause}: {error}") from error
        if not isinstance(archive.model, SentenceModel):
            raise _another_model(self.path, self.unpacked)
        return SentencePredictor(archive.model, archive.validation_dataset_reader)

    def save_with(self, record: Record, output: PathLike) -> None:
        if self.path.is_dir():
            raise InputError(self.path, None, "this is a folder; name its model.tar.gz")
        folder, config, _ = self.unpacked
        stale = [f"{VOCABULARY}/{path.name}" for path in _record_files(folder).values()]
        parts = {name: path for name, path in files_below(folder, "*").items() if name not in stale}
        write_archive(config, {**parts, ARCHIVE_PATH: f"{record.to_line()}\n".encode()}, output)


@contextmanager
def open_model(name: PathLike) -> Iterator[ModelFile]:
    """Opens a path or a URL. An archive stays unpacked until the block ends."""
    path = find_model(name)
    with files.named_as(name if files.is_url(str(name)) else path, path):
        if files.is_zip(path):
            yield _read_export(path)
        else:
            with unpacked_archive(path) as unpacked:
                yield _read_archive(path, unpacked)


@contextmanager
def open_models(
    names: Sequence[PathLike], packages: Sequence[str] = ()
) -> Iterator[list[ModelFile]]:
    """The bundled model if none is named. Only an archive needs the user's `packages`."""
    with ExitStack() as stack:
        models = [
            stack.enter_context(open_model(name))
            for name in names or [MODELS[DEFAULT_MODEL].export]
        ]
        if packages and any(isinstance(model, Archive) for model in models):
            import_plugins(packages)
        yield models


def write_export(record: Record, graphs: Mapping[str, bytes], output: PathLike) -> None:
    members = {
        EXPORT_PATH: json.dumps(record.to_settings()).encode(),
        _GRAPH_LIST: "\n".join(graphs).encode(),
        **{name + _GRAPH_ENDING: graph for name, graph in graphs.items()},
    }
    with files.replacing(output) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # A `ZipInfo` has a fixed date, so one model always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _read_export(path: Path) -> Export:
    with blaming(path, "the file is cut off or damaged"), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_EXPORT_BYTES:
            raise HierparseError(f"it unpacks to over the limit of {MAX_EXPORT_BYTES // 10**9} GB")
        members = {PurePosixPath(name).name: archive.read(name) for name in zipped_files(archive)}
    if EXPORT_PATH not in members:
        raise InputError(path, None, f"not an exported model: it has no {EXPORT_PATH}")
    with blaming(path, "its record is damaged"):
        record = _verified(Record.from_settings(json.loads(members[EXPORT_PATH])))
        listed = members.get(_GRAPH_LIST, b"").decode().split()
        needed = listed or migrations.graphs_of_export(record.to_settings())
    if missing := [name for name in needed if name + _GRAPH_ENDING not in members]:
        raise InputError(path, None, f"the export is damaged: it has no {missing[0]}.onnx")
    graphs = {Path(name).stem: g for name, g in members.items() if name.endswith(_GRAPH_ENDING)}
    return Export(path, record, graphs)


def _read_archive(path: Path, unpacked: UnpackedArchive) -> Archive:
    stored = _record_files(unpacked.folder)
    if not stored and not names_hierparse(unpacked.config):
        raise _another_model(path, unpacked)
    with blaming(path, "its record is damaged"):
        entries = {namespace: file.read_text("utf-8") for namespace, file in stored.items()}
        return Archive(path, _verified(Record.from_vocabulary(entries)), unpacked)


def _verified(record: Record) -> Record:
    """Builds what is cheap, so that a wrong field fails here and not in the middle of a parse."""
    Annotator.from_record(record)
    list(map(input_from_settings, record.inputs))
    if record.decoder not in DECODERS or not isinstance(record.about, dict):
        raise ValueError("its decoder or its description is of an unknown kind")
    return record


def _record_files(folder: Path) -> dict[str, Path]:
    visible = (folder / VOCABULARY).glob("[!.]*.txt")
    return {path.stem: path for path in visible if holds_record(path.stem)}


def _another_model(path: Path, unpacked: UnpackedArchive) -> InputError:
    kind = textwrap.shorten(unpacked.config["model"]["type"], 200)
    return InputError(path, None, f"it holds a {kind} model, not a hierparse tagger or parser")
