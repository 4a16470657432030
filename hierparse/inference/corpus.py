"""Parses many files into a folder, and goes on where a killed run stopped."""

import hashlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.files.inputs import Input, ending, files_of, name_inputs, without_endings
from hierparse.files.model_archive import weights_in
from hierparse.inference.bundled import languages_of
from hierparse.inference.reader import InputReader
from hierparse.inference.resumable import RECORDS, ResumableOutput, is_own, recorded_source
from hierparse.languages.catalogue import DEFAULT_LANGUAGE, DEFAULT_MODEL, MODELS, find_model
from hierparse.languages.names import AUTO
from hierparse.migrations import fingerprint_of_0_3, output_name_of_0_2
from hierparse.reading.formats import Reading
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.splitting import Unsplit
from hierparse.treebank.streams import joined, separated

Annotate = Callable[..., Iterable[Any]]

_PLUS_ENDINGS = ("conllup", "cupt")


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
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> list[Path]:
    """Write a CoNLL-U file for each input, in folders like theirs, and return the paths.

    `annotate` is that of a `Parser` or `Cluster` with these `models`. A folder that was begun with
    other models or options is refused, and an input that has changed is parsed again.
    With that `Parser` or `Cluster` as the `reader`, its workers also tokenise. One that has a
    lexicon must be the `reader`.
    """
    import filelock  # slow to import

    reader = reader or InputReader(Tokenizers(languages_of(models)))
    choice = reader.tokenizers.languages.choice(language, tokenizer)
    language = AUTO if choice.is_recorded else choice.named or DEFAULT_LANGUAGE
    settings = f"{input_format} {language} {Options(**options)}"
    if offsets:
        settings += " offsets"
    if tokenizer != "model" and reader.tokenizers.has_own():
        settings += f" {tokenizer}"
    if lexicon := reader.tokenizers.lexicon:
        settings += f" {lexicon.digest()}"
    if text_column or id_column or encoding:
        settings += f" {[text_column, id_column, encoding]}"
    folder = Path(folder).resolve()
    targets = corpus_targets(patterns, folder)
    inputs = [Input(str(source), _name_of(target, folder)) for source, target in targets.items()]
    reading = Reading(input_format, on_fault, offsets, choice, text_column, id_column, encoding)
    reading.check(inputs)
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / RECORDS / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise HierparseError(f"another run is writing to {folder}") from None
    with lock:
        _claim(folder, models, settings)
        outputs = [ResumableOutput(source, target, folder) for source, target in targets.items()]
        unfinished = [output for output in outputs if not output.is_finished]
        on_fault = _remembering(on_fault, outputs)
        reading, by_path = replace(reading, on_fault=on_fault), {Path(i.path): i for i in inputs}

        def read(output: ResumableOutput) -> Iterator[Unsplit]:
            return reading.read_file(by_path[output.source], output.progress())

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
    """The bundled models do not count, so that a run outlasts a release that improves them."""
    record, digest = folder / RECORDS / "fingerprint", hashlib.sha256(options.encode())
    for path in map(find_model, models):
        digest.update((weights_in(path) if path.is_dir() else path).read_bytes())
    if files.claim(record, digest.hexdigest()):
        return
    if models or record.read_text() != fingerprint_of_0_3(options, MODELS[DEFAULT_MODEL].export):
        cause = "it was begun with another model or other options; choose a new output folder"
        raise InputError(folder, None, cause)


def corpus_targets(patterns: Sequence[PathLike], folder: Path) -> dict[Path, Path]:
    """Each input file's output, placed as the file is below the folder that was named."""
    # A second run must not take the first one's results for input.
    found = {p: [name for name in files_of(p) if not _is_result(name, folder)] for p in patterns}
    by_target: dict[Path, Path] = {}
    for path, name in name_inputs(found):
        if not os.path.isfile(path):
            raise InputError(files.source_name(path), None, "only local files can be resumed")
        source = Path(os.path.abspath(path))
        target = _target(source, name, folder)
        if by_target.setdefault(target, source) != source:
            cause = f"it and {by_target[target]} would both become {target.name}"
            raise InputError(source, None, cause)
    if not by_target:
        raise HierparseError(f"there is no input other than the results in {folder}")
    return {source: target for target, source in by_target.items()}


def _is_result(name: str, folder: Path) -> bool:
    path = Path(name).resolve()
    return folder in path.parents and is_own(path, folder)


def _target(source: Path, name: str, folder: Path) -> Path:
    """A file that an earlier run placed below another root, or named otherwise, stays there."""
    own_ending = f".{ending(source)}" if ending(source) in _PLUS_ENDINGS else ".conllu"
    usual = folder / (name + own_ending)
    names = usual.name, without_endings(source.name) + own_ending, output_name_of_0_2(source.name)
    places = [usual.parent, *(folder / source.parent.relative_to(up) for up in source.parents)]
    for place, known_name in itertools.product(dict.fromkeys(places), dict.fromkeys(names)):
        if recorded_source(place / known_name, folder) == str(source):
            return place / known_name
    return usual


def _name_of(target: Path, folder: Path) -> str:
    """The id of the document that goes to this target. No two in a folder have the same."""
    return target.relative_to(folder).with_suffix("").as_posix()
