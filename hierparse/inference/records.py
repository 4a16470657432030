"""Reads a model's record without torch, and without running anything that the model holds."""

from collections.abc import Iterator
from pathlib import Path

from hierparse import files
from hierparse.errors import InputError
from hierparse.exports.file import is_export, read_export
from hierparse.record import LaterFormatError, Record, holds_record


def read_model_record(path: Path) -> Record:
    """Of an export, an archive or the folder of a training run."""
    if is_export(path):
        return read_export(path).record
    entries = dict(_record_entries(path))
    try:
        return Record.from_vocabulary(entries)
    except LaterFormatError as error:
        raise InputError(path, None, str(error)) from error
    except ValueError as error:
        raise InputError(path, None, f"its record is damaged ({error})") from error


def is_record_file(member: str) -> bool:
    return Path(member).match("vocabulary/*.txt") and holds_record(Path(member).stem)


def _record_entries(path: Path) -> Iterator[tuple[str, str]]:
    if path.is_dir():
        for file in path.glob("vocabulary/*.txt"):
            if holds_record(file.stem):
                yield file.stem, file.read_text("utf-8")
        return
    with files.open_archive(path) as archive:
        for member in archive:
            if is_record_file(member.name) and (stream := archive.extractfile(member)):
                yield Path(member.name).stem, stream.read().decode()
