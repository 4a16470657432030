"""Parses many files into a folder, and goes on where a killed run stopped."""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock

from hierparse import files
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.inference.resumable import RECORDS, ResumableOutput
from hierparse.inference.stages import model_paths
from hierparse.treebank.formats import read_sentences
from hierparse.treebank.sentence import Sentence

Annotate = Callable[..., Iterable[Sentence]]

_ENDINGS = re.compile(r"(\.(txt|conll[ux]?))?(\.(gz|xz|bz2))?$", re.IGNORECASE)


def parse_corpus(
    annotate: Annotate,
    models: Sequence[PathLike],
    patterns: Sequence[PathLike],
    folder: PathLike,
    input_format: str | None = None,
    language: str = "en",
    on_fault: FaultHandler = stop,
    **options: Any,
) -> list[Path]:
    """Write a CoNLL-U file for each input, in folders like theirs, and return the paths.

    `annotate` is that of a `Parser` or `Cluster` with these `models`. A folder that was begun with
    other models or options is refused, and an input that has changed is parsed again.
    """
    folder = Path(folder).resolve()
    targets = _targets(patterns, folder)
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / RECORDS / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise HierparseError(f"another run is writing to {folder}") from None
    with lock:
        _claim(folder, models, f"{input_format} {language} {Options(**options)}")
        outputs = [ResumableOutput(source, target, folder) for source, target in targets.items()]
        unfinished = [output for output in outputs if not output.is_finished]

        def read() -> Iterator[Sentence]:
            # One stream over all files keeps every worker busy. An empty sentence ends each file.
            for output in unfinished:
                sentences = read_sentences([output.source], input_format, language, on_fault)
                yield from itertools.islice(sentences, output.sentences, None)
                yield Sentence([])

        annotated = iter(annotate(read(), on_fault, **options))
        for output in unfinished:
            output.write(itertools.takewhile(lambda s: s.rows or s.comments, annotated))
    return list(targets.values())


def _targets(patterns: Sequence[PathLike], folder: Path) -> dict[Path, Path]:
    sources: list[Path] = []
    for name in (name for pattern in patterns for name in files.expand(pattern)):
        path = Path(os.path.abspath(name))
        if path.is_dir():
            found = (p for p in path.rglob("*") if p.is_file())
            sources += sorted(p for p in found if not _is_hidden(p.relative_to(path)))
        elif path.is_file():
            sources.append(path)
        else:
            raise InputError(files.source_name(name), None, "only local files can be resumed")
    # A second run must not take the first one's results for input.
    sources = [source for source in sources if folder not in source.resolve().parents]
    if not sources:
        raise HierparseError(f"there is no input outside {folder}; choose another output folder")
    root = os.path.commonpath([source.parent for source in sources])
    by_target: dict[Path, Path] = {}
    for source in sources:
        name = _ENDINGS.sub("", source.name, count=1) + ".conllu"
        target = folder / source.parent.relative_to(root) / name
        if by_target.setdefault(target, source) != source:
            raise InputError(source, None, f"it and {by_target[target]} would both become {name}")
    return {source: target for target, source in by_target.items()}


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _claim(folder: Path, models: Sequence[PathLike], options: str) -> None:
    digest = hashlib.sha256(options.encode())
    for path in model_paths(models):
        digest.update((path / "weights.th" if path.is_dir() else path).read_bytes())
    if not files.claim(folder / RECORDS / "fingerprint", digest.hexdigest()):
        cause = "it was begun with another model or other options; choose a new output folder"
        raise InputError(folder, None, cause)
