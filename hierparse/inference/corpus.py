"""Parses many files into a folder, and goes on where a killed run stopped."""

import glob
import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeVar

import filelock

from hierparse import files
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.files.locations import BUNDLED
from hierparse.files.model_archive import find_model, weights_in
from hierparse.inference.model_file import languages_of
from hierparse.inference.reader import InputReader
from hierparse.inference.resumable import RECORDS, ResumableOutput, is_own, recorded_source
from hierparse.languages import AUTO, ENGLISH
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.formats import read_file
from hierparse.tokenization.splitting import Unsplit
from hierparse.treebank.streams import joined, separated

Annotate = Callable[..., Iterable[Any]]
AnyPath = TypeVar("AnyPath", bound=PurePath)

_ENDINGS = re.compile(r"(\.(txt|conll[ux]?))?(\.(gz|xz|bz2))?$", re.IGNORECASE)


def parse_corpus(
    annotate: Annotate,
    models: Sequence[PathLike],
    patterns: Sequence[PathLike],
    folder: PathLike,
    input_format: str | None = None,
    language: str | None = None,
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
    With that `Parser` or `Cluster` as the `reader`, its workers also tokenise. One that has a
    lexicon must be the `reader`.
    """
    reader = reader or InputReader(Tokenizers(languages_of(models)))
    choice = reader.tokenizers.languages.choice(language, tokenizer)
    language = AUTO if choice.is_recorded else choice.named or ENGLISH
    settings = f"{input_format} {language} {Options(**options)}"
    if offsets:
        settings += " offsets"
    if tokenizer != "model" and reader.tokenizers.has_own():
        settings += f" {tokenizer}"
    if lexicon := reader.tokenizers.lexicon:
        settings += f" {lexicon.digest()}"
    folder = Path(folder).resolve()
    targets = corpus_targets(patterns, folder)
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / RECORDS / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise HierparseError(f"another run is writing to {folder}") from None
    with lock:
        _claim(folder, models or list(BUNDLED.values()), settings)
        outputs = [ResumableOutput(source, target, folder) for source, target in targets.items()]
        unfinished = [output for output in outputs if not output.is_finished]
        on_fault = _remembering(on_fault, outputs)

        def read(output: ResumableOutput) -> Iterator[Unsplit]:
            ids, done = itertools.count(1), output.progress()
            return read_file(output.source, input_format, on_fault, offsets, ids, done, choice)

        # One stream over all files keeps every worker busy.
        sentences = reader.split(joined(map(read, unfinished)), tokenizer)
        annotated = separated(annotate(sentences, on_fault, **options))
        for output, of_file in zip(unfinished, annotated, strict=True):
            output.write(of_file)
    return list(targets.values())


def _remembering(on_fault: FaultHandler, outputs: Sequence[ResumableOutput]) -> FaultHandler:
    """Each output keeps its first fault, and `on_fault` hears of those of earlier runs too."""
    by_source = {str(output.source): output for output in outputs}
    earlier = [output.fault for output in outputs if output.fault]
    for fault in earlier:
        on_fault(fault)

    def remember(fault: InputError) -> None:
        if str(fault) not in map(str, earlier):
            on_fault(fault)
        if (output := by_source.get(fault.source)) and not output.fault:
            output.fault = fault

    return remember


def _claim(folder: Path, models: Sequence[PathLike], options: str) -> None:
    digest = hashlib.sha256(options.encode())
    for path in map(find_model, models):
        digest.update((weights_in(path) if path.is_dir() else path).read_bytes())
    if not files.claim(folder / RECORDS / "fingerprint", digest.hexdigest()):
        cause = "it was begun with another model or other options; choose a new output folder"
        raise InputError(folder, None, cause)


def corpus_targets(patterns: Sequence[PathLike], folder: Path) -> dict[Path, Path]:
    """Each input file's output, placed as the file is below the folder that was named."""
    sources: list[Path] = []
    named_folders = []
    for pattern in patterns:
        # A second run must not take the first one's results for input.
        if found := [path for path in _files(pattern) if not _is_result(path.resolve(), folder)]:
            sources += found
            named_folders.append(_named_folder(pattern))
    if not sources:
        raise HierparseError(f"there is no input other than the results in {folder}")
    places = places_below_roots(sources, named_folders)
    by_target: dict[Path, Path] = {}
    for source in sources:
        target = _target(source, places[source], folder)
        if by_target.setdefault(target, source) != source:
            cause = f"it and {by_target[target]} would both become {target.name}"
            raise InputError(source, None, cause)
    return {source: target for target, source in by_target.items()}


def _is_result(path: Path, folder: Path) -> bool:
    return folder in path.parents and is_own(path, folder)


def places_below_roots(
    sources: Sequence[AnyPath], named: Sequence[AnyPath]
) -> dict[AnyPath, AnyPath]:
    """Each file's folder, from the one that holds them all. Several drives each get a folder."""
    by_drive: dict[str, list[AnyPath]] = {}
    for path in [*named, *(source.parent for source in sources)]:
        by_drive.setdefault(path.drive.lower(), []).append(path)
    roots = {
        drive: next(
            up for up in [its[0], *its[0].parents] if all(p.is_relative_to(up) for p in its)
        )
        for drive, its in by_drive.items()
    }
    places = {}
    for source in sources:
        drive = source.drive.lower()
        name = re.sub(r"\W+", " ", drive).strip() if len(roots) > 1 else ""
        places[source] = name / source.parent.relative_to(roots[drive])
    return places


def _target(source: Path, place: Path, folder: Path) -> Path:
    """A file that an earlier run placed below another root keeps that place."""
    name = _ENDINGS.sub("", source.name, count=1) + ".conllu"
    usual = folder / place / name
    others = (folder / source.parent.relative_to(parent) / name for parent in source.parents)
    for target in itertools.chain([usual], others):
        if recorded_source(target, folder) == str(source):
            return target
    return usual


def _named_folder(pattern: PathLike) -> Path:
    """The folder itself, a file's folder, or the part of a glob before its first wildcard."""
    path = Path(os.path.abspath(os.path.expanduser(pattern)))
    if path.exists():
        return path if path.is_dir() else path.parent
    return next(p for p in path.parents if p.is_dir() or not glob.has_magic(str(p)))


def _files(pattern: PathLike) -> Iterator[Path]:
    for name in files.expand(pattern):
        path = Path(os.path.abspath(name))
        if not path.is_dir() and not path.is_file():
            raise InputError(files.source_name(name), None, "only local files can be resumed")
        yield from _visible_files(path, frozenset())


def _visible_files(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links are followed, unless they lead back to a folder above."""
    if path.is_file():
        yield path
    elif path.is_dir() and (real := path.resolve()) not in above:
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _visible_files(child, above | {real})
