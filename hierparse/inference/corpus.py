"""Parses many files into a folder, and goes on where a killed run stopped."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.files.inputs import Input
from hierparse.inference.bundled import languages_of
from hierparse.inference.corpus_files import corpus_targets, tidy_outputs
from hierparse.inference.corpus_settings import CorpusSettings
from hierparse.inference.output_records import RECORDS, has_others_than
from hierparse.inference.reader import InputReader
from hierparse.inference.resumable import ResumableOutput
from hierparse.languages.catalogue import DEFAULT_LANGUAGE
from hierparse.languages.choice import LanguageChoice
from hierparse.languages.names import AUTO
from hierparse.reading.formats import Reading
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.splitting import Unsplit
from hierparse.treebank.streams import joined, separated

Annotate = Callable[..., Iterable[Any]]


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
    language_column: str | None = None,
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
    chosen = Options(**options)
    other_options = f"{chosen}" + " offsets" * offsets + " enhanced" * chosen.enhanced
    if tokenizer != "model" and reader.tokenizers.has_own():
        other_options += f" {tokenizer}"
    if lexicon := reader.tokenizers.lexicon:
        other_options += f" {lexicon.digest()}"
    own_languages = copy.copy(reader.tokenizers.languages)
    own_languages.default = None
    languages = _name_of_choice(own_languages.choice(None, tokenizer)), _name_of_choice(choice)
    of_files = text_column, id_column, encoding, language_column
    settings = CorpusSettings(models, other_options, *languages, input_format, *of_files)
    folder = Path(folder).resolve()
    targets = corpus_targets(patterns, folder)
    inputs = [Input(str(source), _name_of(target, folder)) for source, target in targets.items()]
    reading = Reading(input_format, on_fault, offsets, choice, *of_files)
    reading.check(inputs)
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / RECORDS / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise HierparseError(f"another run is writing to {folder}") from None
    with lock:
        outputs = [ResumableOutput(*pair, folder, reading) for pair in targets.items()]
        is_only_input = len(inputs) == 1 and not has_others_than(min(targets.values()), folder)
        has_work_left = any(output.fault or not output.is_finished for output in outputs)
        if settings.claim(folder, has_work_left, is_only_input):
            outputs = [ResumableOutput(*pair, folder, reading) for pair in targets.items()]
        unfinished = [output for output in outputs if not output.is_finished]
        on_fault = _remembering(on_fault, outputs)
        reading, by_path = replace(reading, on_fault=on_fault), {Path(i.path): i for i in inputs}

        def read(output: ResumableOutput) -> Iterator[Unsplit]:
            return reading.read_file(by_path[output.source], is_only_input, output.progress())

        # One stream over all files keeps every worker busy.
        sentences = reader.split(joined(map(read, unfinished)), tokenizer)
        annotated = separated(annotate(sentences, on_fault, **options))
        for output, of_file in zip(unfinished, annotated, strict=True):
            output.write(of_file)
        written = list(filter(Path.exists, targets.values()))
        tidy_outputs(folder, written)
    return written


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


def _name_of_choice(choice: LanguageChoice) -> str:
    if choice.is_recorded:
        return ",".join(choice.among) or AUTO
    return choice.named or DEFAULT_LANGUAGE


def _name_of(target: Path, folder: Path) -> str:
    """The id of the document that goes to this target. No two in a folder have the same."""
    return target.relative_to(folder).with_suffix("").as_posix()
