"""Makes AllenNLP load an archive as data, and write ours without private paths."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from allennlp import models
from allennlp.commands import evaluate, train
from allennlp.common import Params
from allennlp.common.file_utils import cached_path
from allennlp.common.meta import META_NAME
from allennlp.common.params import _environment_variables, parse_overrides, with_overrides
from allennlp.data import Vocabulary
from allennlp.models import archival

from hierparse import files
from hierparse.data.archive_guard import guarded
from hierparse.data.vocabulary_record import read_record
from hierparse.files import PathLike
from hierparse.files.model_archive import (
    ARCHIVE,
    CONFIG,
    VOCABULARY,
    WEIGHTS,
    extract_archive,
    files_below,
    names_hierparse,
    read_config,
    verify_checksum,
    write_archive,
)
from hierparse.record import ARCHIVE_PATH, Record
from hierparse.training.patches.wrapping import wrapping


def load_archives_as_data() -> None:
    """Many modules hold `load_archive` by name, so it is its steps that are replaced."""
    archival.extracted_archive = _extracted_archive
    archival.Params = SimpleNamespace(from_file=_config_from_json)
    wrapping(archival, "_load_dataset_readers", _under_guard)
    wrapping(archival, "_load_model", _under_guard)
    wrapping(archival, "_check_version_compatibility", _verify_the_first_archive)
    # `allennlp evaluate` builds two more parts of the archive's config.
    for name in ("DataLoader", "Evaluator"):
        build = partial(_under_guard, getattr(evaluate, name).from_params)
        setattr(evaluate, name, SimpleNamespace(from_params=build))


def archive_without_folders() -> None:
    """The run's own config.json keeps its paths, since `--recover` compares them."""
    for module in (archival, models, train):
        wrapping(module, "archive_model", _archive_model)


def save_record_with_vocabulary() -> None:
    wrapping(Vocabulary, "save_to_files", _save_record_too)


def _save_record_too(save: Any, vocab: Vocabulary, directory: str) -> None:
    record = read_record(vocab)
    save(vocab, directory)
    if record != Record():
        with files.open_output(Path(directory, Path(ARCHIVE_PATH).name)) as stream:
            print(record.to_line(), file=stream)


@contextmanager
def _extracted_archive(resolved_archive_file: PathLike, cleanup: bool = True) -> Iterator[str]:
    """AllenNLP would extract any member anywhere, and stop just before gzip's checksum."""
    folder = tempfile.mkdtemp()
    is_extracted = False
    try:
        extract_archive(resolved_archive_file, Path(folder))
        is_extracted = True
        yield folder
    finally:
        if cleanup or not is_extracted:
            shutil.rmtree(folder, ignore_errors=True)


def _verify_the_first_archive(check_version: Any, archive_file: PathLike, meta: Any) -> None:
    """The last step of loading. An archive that imports the plugin was extracted without it."""
    archival._check_version_compatibility = check_version
    if os.path.isfile(path := cached_path(archive_file)):
        verify_checksum(path)
    check_version(archive_file, meta)


def _config_from_json(path: str, overrides: str | dict[str, Any] = "") -> Params:
    """The overrides are the user's own, and stay jsonnet."""
    config = read_config(Path(path))
    if overrides:
        text = overrides if isinstance(overrides, str) else json.dumps(overrides)
        config = with_overrides(config, parse_overrides(text, _environment_variables()))
    return Params(config)


def _under_guard(build: Any, *args: Any, **kwargs: Any) -> Any:
    with guarded():
        return build(*args, **kwargs)


def _archive_model(
    archive_model: Any,
    serialization_dir: PathLike,
    weights: str = "best.th",
    archive_path: PathLike | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    run = Path(serialization_dir)
    config = json.loads((run / CONFIG).read_bytes()) if (run / CONFIG).exists() else {}
    if not names_hierparse(config):
        return archive_model(serialization_dir, weights, archive_path, include_in_archive)
    output = Path(archive_path or run)
    output = output / ARCHIVE if output.is_dir() else output
    parts = files_below(run, VOCABULARY, META_NAME, *include_in_archive or ())
    write_archive(config, {WEIGHTS: run / weights, **parts}, output)
    return str(output)
