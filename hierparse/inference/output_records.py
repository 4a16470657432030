"""What an output folder remembers of each file: where it came from, and how far it has come."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hierparse import files
from hierparse.migrations import is_output_as_written

RECORDS = ".hierparse"


class OutputRecord(NamedTuple):
    """`fields` are empty if the file at `path` is missing or damaged, as after a power cut.

    source, relative_source: the input's path, and that path from the output folder.
    state, source_digest: the input's size and time, and the digest of its content.
    written: the sentences and bytes that are safely written.
    digests: those of the output, as runs have left it.
    """

    target: Path
    folder: Path
    path: Path
    fields: dict[str, Any]

    @classmethod
    def of(cls, target: Path, folder: Path) -> "OutputRecord":
        path = _record_path(target, folder)
        return cls(target, folder, path, _read(path))

    def places_of_source(self) -> list[Path]:
        """Where the input was, and where it is if it has moved along with the output folder."""
        given = (self.fields.get(key) for key in ("source", "relative_source"))
        return [Path(os.path.normpath(self.folder / place)) for place in given if place]

    def has_source(self) -> bool:
        """In a copy of a project, it is the copy of the input that counts."""
        relative = Path(self.fields.get("relative_source", ""))
        top = Path(*relative.parts[: relative.parts.count("..") + 1])
        has_moved_along = bool(relative.parts) and (self.folder / top).exists()
        return self.places_of_source()[-1 if has_moved_along else 0].exists()

    def own_digests(self) -> list[str]:
        """The target's digest, if the file is as a run left it."""
        if not self.fields or not self.target.exists():
            return []
        digest = digest_of(self.target)
        if "digests" in self.fields:
            is_unchanged = digest in self.fields["digests"]
        else:
            is_unchanged = is_output_as_written(self.target, self.fields["written"][1], self.path)
        return [digest] if is_unchanged else []


def write_record(path: Path, fields: dict[str, Any]) -> None:
    with files.open_output(path) as stream:
        json.dump(fields, stream)


def is_own(path: Path, folder: Path) -> bool:
    """Whether a run wrote this file of its folder."""
    return folder / RECORDS in path.parents or _record_path(path, folder).exists()


def has_sentences(folder: Path) -> bool:
    return any(not fields or fields["written"][0] for _, fields in _all_records(folder))


def has_others_than(target: Path, folder: Path) -> bool:
    return any(path != _record_path(target, folder) for path in (folder / RECORDS).glob("*.json"))


def mark_all_as_stale(folder: Path) -> None:
    for path, fields in _all_records(folder):
        if fields:
            write_record(path, fields | {"is_stale": True})


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _all_records(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    return ((path, _read(path)) for path in sorted((folder / RECORDS).glob("*.json")))


def _record_path(target: Path, folder: Path) -> Path:
    key = hashlib.sha256(os.fsencode(target.relative_to(folder))).hexdigest()[:32]
    return folder / RECORDS / f"{key}.json"


def _read(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    match fields:
        case {"source": str(), "written": [int(), int()]}:
            return fields
    return {}
