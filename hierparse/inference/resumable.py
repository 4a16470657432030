"""An output file that is written under another name, with a record of how far it has come."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from hierparse import files
from hierparse.errors import InputError
from hierparse.migrations import is_output_as_written, is_read_as_before
from hierparse.record import FORMAT_VERSION
from hierparse.tokenization.splitting import DonePart
from hierparse.treebank.sentence import Sentence

RECORDS = ".hierparse"

_SECONDS_BETWEEN_RECORDS = 1.0
_NEWDOC, _TEXT, _RANK = b"# newdoc id = ", b"# text = ", b"# rank = "


class ResumableOutput:
    """`sentences` is how many of the source's are safely written.

    It replaces no file but one that it wrote itself, and that nobody has changed since.
    """

    def __init__(self, source: Path, target: Path, folder: Path) -> None:
        self.source, self._target = source, target
        self._record = _record_path(target, folder)
        self._part = self._record.with_suffix(".part")
        record = _read_record(self._record)
        # Without its record, a file proves to be ours only by coming out the same again.
        is_lost = self._record.exists() and not record
        if target.exists() and not is_lost and record.get("source") != str(source):
            cause = f"it is not the result of {source}; move it or choose another output folder"
            raise InputError(target, None, cause)
        status = source.stat()
        self._identity = {"source": str(source), "state": [status.st_size, status.st_mtime_ns]}
        is_current = self._identity.items() <= record.items()
        self.is_finished = is_current and target.exists() and not self._part.exists()
        can_go_on = is_current and _size(self._part) >= record["written"][1]
        can_go_on = can_go_on and is_read_as_before(source, record)
        written: list[int] = record["written"] if can_go_on else [0, 0]
        self.sentences, self._size = written
        # The first that was passed over, which a later run must not keep quiet about.
        fault = record.get("fault") if can_go_on or self.is_finished else None
        self.fault = InputError(source, *fault) if fault else None
        self._digests: list[str] = [] if self.is_finished else self._own_digests(record)
        if not self.is_finished and not is_lost and record.get("digests") != []:
            self._refuse_replacing_changes()

    def progress(self) -> DonePart:
        """Raw text goes on after the last character written, wherever its sentences were cut."""
        if not self.sentences:
            return DonePart()
        documents = sentences = characters = in_sentence = size = 0
        with self._part.open("rb") as stream:
            while size < self._size:
                line = stream.readline()
                size += len(line)
                if line.startswith(_NEWDOC):
                    documents, sentences, characters = documents + bool(sentences), 0, 0
                elif line.startswith(_TEXT):
                    in_sentence = len("".join(line.removeprefix(_TEXT).decode().split()))
                    sentences, characters = sentences + 1, characters + in_sentence
                elif line.startswith(_RANK) and line != _RANK + b"1\n":  # a sentence's next tree
                    sentences, characters = sentences - 1, characters - in_sentence
        return DonePart(documents, sentences, characters, self.sentences)

    def write(self, sentences: Iterable[Sentence]) -> None:
        """Add the sentences, and give the file its name once they end."""
        with files.naming(self._target), self._part.open("ab") as stream:
            stream.truncate(self._size)  # what came after the last record is written again
            self._save(stream)
            due = time.monotonic() + _SECONDS_BETWEEN_RECORDS
            for sentence in sentences:
                self._size += stream.write(sentence.to_conllu().encode())
                self.sentences += 1
                if time.monotonic() >= due:
                    self._save(stream)
                    due = time.monotonic() + _SECONDS_BETWEEN_RECORDS
            stream.flush()
            self._digests = [*self._digests, _digest(self._part)]
            self._save(stream)
        self._refuse_replacing_changes()
        self._target.parent.mkdir(parents=True, exist_ok=True)
        self._part.replace(self._target)

    def _own_digests(self, record: dict[str, Any]) -> list[str]:
        """The target's digest, if it is as a run left it."""
        if not record or not self._target.exists():
            return []
        digest = _digest(self._target)
        if "digests" in record:
            is_own = digest in record["digests"]
        else:
            is_own = is_output_as_written(self._target, record["written"][1], self._record)
        return [digest] if is_own else []

    def _refuse_replacing_changes(self) -> None:
        if self._target.exists() and _digest(self._target) not in self._digests:
            cause = (
                f"it has been changed since it was written; move it to parse {self.source} again"
            )
            raise InputError(self._target, None, cause)

    def _save(self, stream: BinaryIO) -> None:
        stream.flush()
        os.fsync(stream.fileno())
        state: dict[str, Any] = {"written": [self.sentences, self._size], "digests": self._digests}
        if self.fault:
            state["fault"] = [self.fault.line, self.fault.cause]
        with files.open_output(self._record) as record:
            json.dump(self._identity | state | {"format": FORMAT_VERSION}, record)


def recorded_source(target: Path, folder: Path) -> str | None:
    """The input for which a run began or finished this output."""
    return _read_record(_record_path(target, folder)).get("source")


def is_own(path: Path, folder: Path) -> bool:
    """Whether a run wrote this file of its folder."""
    return folder / RECORDS in path.parents or _record_path(path, folder).exists()


def _record_path(target: Path, folder: Path) -> Path:
    key = hashlib.sha256(os.fsencode(target.relative_to(folder))).hexdigest()[:32]
    return folder / RECORDS / f"{key}.json"


def _read_record(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged, as after a power cut."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    match record:
        case {"source": str(), "written": [int(), int()]}:
            return record
    return {}


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else -1


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
