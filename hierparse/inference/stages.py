"""Loads any kind of model as a step from sentences to sentences."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hierparse import files
from hierparse.annotation.batching import MAX_WINDOW_WORDS
from hierparse.annotation.scorer import Scorer
from hierparse.bundled import BUNDLED_MODEL
from hierparse.errors import InputError
from hierparse.exports.file import is_export, read_export
from hierparse.files import PathLike
from hierparse.inference.archives import load_predictor
from hierparse.inference.records import read_model_record
from hierparse.record import Record
from hierparse.tokenization.choice import Tokenizers

if TYPE_CHECKING:
    from hierparse.exports.runtime import ExportedModel
    from hierparse.predictors.model_scorer import ModelScorer

# Sentences are sorted by length within a window. Larger ones waste less on padding.
_EXPORT_WINDOW_WORDS, _GPU_WINDOW_WORDS = 12_000, 100_000
# Python's share of the work runs on one core, so further threads would only wait for it.
_MAX_THREADS = 6


@dataclass(frozen=True)
class Stage:
    """`threads` is how many windows it should be given at once."""

    scorer: Scorer
    threads: int
    window_words: int


def model_paths(models: Sequence[PathLike]) -> list[Path]:
    """Local files, or the bundled model if none is named."""
    paths = [files.local_path(model) for model in models] or [BUNDLED_MODEL]
    for path in paths:
        if not path.exists():
            raise InputError(path, None, "no such model")
    return paths


def load_models(paths: Sequence[Path], cuda_device: int | None) -> tuple[list[Stage], Tokenizers]:
    """A model that only tokenises has no stage: its record holds all of it."""
    records = [read_model_record(path) for path in paths]
    stages = [
        load_stage(path, cuda_device)
        for path, record in zip(paths, records, strict=True)
        if record.columns or record.tokenizer is None
    ]
    return stages, _first_tokenizer(paths, records)


def model_tokenizers(paths: Sequence[Path]) -> Tokenizers:
    """Without loading the rest of the models."""
    return _first_tokenizer(paths, map(read_model_record, paths))


def _first_tokenizer(paths: Sequence[Path], records: Iterable[Record]) -> Tokenizers:
    settings = next((record.tokenizer for record in records if record.tokenizer is not None), None)
    return Tokenizers(settings, is_english=all(path.samefile(BUNDLED_MODEL) for path in paths))


def load_stage(path: Path, cuda_device: int | None) -> Stage:
    scorer: ExportedModel | ModelScorer
    if is_export(path):
        from hierparse.exports import runtime

        scorer = model = runtime.ExportedModel(read_export(path), cuda_device)
        on_gpu, threads = model.on_gpu, cpu_threads()
    else:
        predictor = load_predictor(path, cuda_device)
        scorer = predictor.scorer
        on_gpu, threads = predictor.cuda_device >= 0, 1  # torch has threads of its own
    if on_gpu:
        # While one window is on the GPU, the other is indexed or decoded.
        return Stage(scorer, 2, _GPU_WINDOW_WORDS)
    return Stage(scorer, threads, min(scorer.cpu_window_words, cpu_window_words(path)))


def cpu_window_words(path: Path) -> int:
    """The most for this kind of model. A large one gets fewer."""
    return _EXPORT_WINDOW_WORDS if is_export(path) else MAX_WINDOW_WORDS


def cpu_threads() -> int:
    return min(_cores(), _MAX_THREADS)


def _cores() -> int:
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
