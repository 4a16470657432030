"""Parses many files into a folder, and goes on where a killed run stopped."""

import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock

from hierparse import files
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.inference.corpus_layout import corpus_targets
from hierparse.inference.reader import InputReader
from hierparse.inference.resumable import RECORDS, ResumableOutput
from hierparse.inference.stages import model_paths, model_tokenizers
from hierparse.tokenization.choice import DEFAULT_LANGUAGE
from hierparse.tokenization.formats import read_file
from hierparse.tokenization.splitting import Unsplit
from hierparse.treebank.sentence import Sentence

Annotate = Callable[..., Iterable[Sentence]]


def parse_corpus(
    annotate: Annotate,
    models: Sequence[PathLike],
    patterns: Sequence[PathLike],
    folder: PathLike,
    input_format: str | None = None,
    language: str = DEFAULT_LANGUAGE,
    on_fault: FaultHandler = stop,
    *,
    offsets: bool = False,
    tokenizer: str = "model",
    reader: InputReader | None = None,
    **options: Any,
) -> list[Path]:
    """Write a CoNLL-U file for each input, in folders like theirs, and return the paths.

    `annotate` is that of a `Parser` or `Cluster` with these `models`. A folder that was begun with
    other models or options is refused, and an input that has changed is parsed again.
    With that `Parser` or `Cluster` as the `reader`, its workers also tokenise.
    """
    reader = reader or InputReader(model_tokenizers(model_paths(models)))
    settings = f"{input_format} {language} {Options(**options)}"
    if offsets:
        settings += " offsets"
    if tokenizer != "model" and reader.tokenizers.settings is not None:
        settings += f" {tokenizer}"
    folder = Path(folder).resolve()
    targets = corpus_targets(patterns, folder)
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / RECORDS / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise HierparseError(f"another run is writing to {folder}") from None
    with lock:
        _claim(folder, models, settings)
        outputs = [ResumableOutput(source, target, folder) for source, target in targets.items()]
        unfinished = [output for output in outputs if not output.is_finished]

        def read() -> Iterator[Unsplit]:
            # One stream over all files keeps every worker busy. An empty sentence ends each file.
            for output in unfinished:
                ids, done = itertools.count(1), output.progress()
                yield from read_file(output.source, input_format, on_fault, offsets, ids, done)
                yield Sentence([])

        annotated = iter(annotate(reader.split(read(), language, tokenizer), on_fault, **options))
        for output in unfinished:
            output.write(itertools.takewhile(lambda s: len(s) or s.comments, annotated))
    return list(targets.values())


def _claim(folder: Path, models: Sequence[PathLike], options: str) -> None:
    digest = hashlib.sha256(options.encode())
    for path in model_paths(models):
        digest.update((path / "weights.th" if path.is_dir() else path).read_bytes())
    if not files.claim(folder / RECORDS / "fingerprint", digest.hexdigest()):
        cause = "it was begun with another model or other options; choose a new output folder"
        raise InputError(folder, None, cause)
