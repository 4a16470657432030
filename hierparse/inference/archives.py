"""Opens the archives that `allennlp train` writes."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from hierparse import files
from hierparse.errors import InputError
from hierparse.exports.file import is_export, write_export
from hierparse.files import PathLike
from hierparse.inference.plugins import import_plugins

if TYPE_CHECKING:
    from hierparse.predictors.sentence_predictor import SentencePredictor


def load_predictor(path: PathLike, cuda_device: int | None = None) -> "SentencePredictor":
    """Load a tagger or a parser, by default onto the GPU if there is one."""
    archive_path = files.local_path(path)
    if not archive_path.exists():
        raise InputError(path, None, "no such model")
    if is_export(archive_path):
        raise InputError(path, None, "this is an export; name the model.tar.gz that it came from")
    import_plugins()
    import torch
    from allennlp.common.checks import ConfigurationError
    from allennlp.models.archival import load_archive

    from hierparse import plugin
    from hierparse.models.sentence_model import SentenceModel

    if cuda_device is None:
        cuda_device = 0 if torch.cuda.is_available() else -1
    try:
        archive = load_archive(archive_path, cuda_device)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise InputError(path, None, _cause_of(error, archive_path)) from error
    except ConfigurationError as error:
        raise InputError(path, None, _misconfigured(error)) from error
    if not isinstance(archive.model, SentenceModel):
        kind = archive.config["model"]["type"]
        raise InputError(path, None, f"it holds a {kind} model, not a hierparse tagger or parser")
    return plugin.SentencePredictor(archive.model, archive.validation_dataset_reader)


def export_archive(
    archive: PathLike, output: PathLike, int8: bool = False, about: Mapping[str, str] | None = None
) -> None:
    """Write a tagger or a parser as a file that runs without torch and AllenNLP.

    `about` may set the record's `language`, `licence` and `note`.
    """
    files.refuse_overwriting(output, [archive])
    predictor = load_predictor(archive, cuda_device=-1)
    from hierparse.exports.conversion import convert

    export = convert(predictor, int8)
    export.settings["about"] = {**export.record.about, **(about or {})}
    write_export(export, output)


def _misconfigured(error: Exception) -> str:
    cause, is_unknown, _ = str(error).partition(" not in acceptable choices")
    if not is_unknown:
        return str(error)
    return (
        f"it needs the component {cause!r}, which is not registered; "
        "name its package with --include-package or in .allennlp_plugins"
    )


def _cause_of(error: Exception, archive: Path) -> str:
    """Why a folder, or an archive whose checksum matched, did not load."""
    if not isinstance(error, OSError):
        return f"its weights are cut off or damaged ({error})"
    if error.filename == str(archive):
        return error.strerror or str(error)
    if missing := _missing_parts(archive):
        return f"not a model archive: it has no {missing[0]}"
    return f"the model is whole, but cannot open something it needs, such as a transformer: {error}"


def _missing_parts(archive: Path) -> list[str]:
    if archive.is_dir():
        names = {path.name for path in archive.iterdir()}
    else:
        with files.open_archive(archive) as members:
            names = {part for name in members.getnames() for part in Path(name).parts}
    if "best.th" in names:  # as a run's folder calls them
        names.add("weights.th")
    return [name for name in ("config.json", "vocabulary", "weights.th") if name not in names]
