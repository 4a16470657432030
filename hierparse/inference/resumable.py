"""An output file that is written under another name, with a record of how far it has come."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from hierparse import files
from hierparse.errors import InputError
from hierparse.inference.output_records import OutputRecord, digest_of, write_record
from hierparse.migrations import is_read_as_before, is_source_of_0_3
from hierparse.reading.formats import Reading
from hierparse.record import FORMAT_VERSION
from hierparse.tokenization.splitting import DonePart
from hierparse.treebank.sentence import Sentence

_SECONDS_BETWEEN_RECORDS = 1.0
_NEWDOC, _TEXT, _RANK = b"# newdoc id = ", b"# text = ", b"# rank = "


class ResumableOutput:
    """`sentences` is how many of the source's are safely written.

    It replaces no file but one that it wrote itself, and that nobody has changed since.
    """

    def __init__(self, source: Path, target: Path, folder: Path, reading: Reading) -> None:
        self.source, self._target = source, target
        record = OutputRecord.of(target, folder)
        self._record, self._part, fields = (
            record.path,
            record.path.with_suffix(".part"),
            record.fields,
        )
        self._identity, self._language = _identity_of(source, record), reading.choice.named
        has_same_content = is_source_of_0_3(source, self._identity["state"], fields) or (
            fields.get("source_digest") == self._identity["source_digest"]
        )
        # Without its record, a file proves to be ours only by coming out the same again.
        is_lost = self._record.exists() and not fields
        is_of_source = is_lost or has_same_content or source in record.places_of_source()
        if target.exists() and not is_of_source:
            cause = f"it is not the result of {source}; move it or choose another output folder"
            raise InputError(target, None, cause)
        is_current = (
            has_same_content
            and Path(fields["source"]).name == source.name
            and not fields.get("is_stale")
            # Naming the default language changes no other output, but may mend this one's fault.
            and fields.get("language_at_fault", self._language) == self._language
        )
        self.is_finished = is_current and target.exists() and not self._part.exists()
        can_go_on = is_current and _size(self._part) >= fields["written"][1]
        is_of_rows = bool(reading.text_column)
        can_go_on = can_go_on and is_read_as_before(
            source, reading.input_format, is_of_rows, fields
        )
        written: list[int] = fields["written"] if can_go_on else [0, 0]
        self.sentences, self._size = written
        # The first that was passed over, which a later run must not keep quiet about.
        self.fault = _fault_in(fields, source) if can_go_on or self.is_finished else None
        self._digests: list[str] = [] if self.is_finished else record.own_digests()
        if not self.is_finished and not is_lost and fields.get("digests") != []:
            self._refuse_replacing_changes()
        if self.is_finished and "digests" in fields and fields | self._identity != fields:
            write_record(self._record, fields | self._identity)  # the input has moved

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
        files.create_like(self._target, self._part)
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
            self._digests = [*self._digests, digest_of(self._part)]
            self._save(stream)
        if self.fault and not self.sentences:
            self._part.unlink()  # nothing could be read, so an earlier output stays
            return
        self._refuse_replacing_changes()
        self._target.parent.mkdir(parents=True, exist_ok=True)
        self._part.replace(self._target)

    def _refuse_replacing_changes(self) -> None:
        if self._target.exists() and digest_of(self._target) not in self._digests:
            cause = (
                f"it has been changed since it was written; move it to parse {self.source} again"
            )
            raise InputError(self._target, None, cause)

    def _save(self, stream: BinaryIO) -> None:
        stream.flush()
        os.fsync(stream.fileno())
        state: dict[str, Any] = {"written": [self.sentences, self._size], "digests": self._digests}
        if self.fault:
            state["fault"], state["outcome"] = (
                [self.fault.line, self.fault.cause],
                self.fault.outcome,
            )
            state["language_at_fault"] = self._language
        write_record(self._record, self._identity | state | {"format": FORMAT_VERSION})


def _identity_of(source: Path, record: OutputRecord) -> dict[str, Any]:
    """An input is read for its digest only if its path, size or time is not the recorded one."""
    status = source.stat()
    identity: dict[str, Any] = {
        "source": str(source),
        "state": [status.st_size, status.st_mtime_ns],
    }
    known = (
        record.fields.get("source_digest") if identity.items() <= record.fields.items() else None
    )
    with suppress(ValueError):  # on Windows, another drive has no relative path
        identity["relative_source"] = Path(os.path.relpath(source, record.folder)).as_posix()
    try:
        return identity | {"source_digest": known or digest_of(source)}
    except PermissionError:  # which is reported when the file's turn comes
        return identity | {"source_digest": ""}


def _fault_in(fields: dict[str, Any], source: Path) -> InputError | None:
    if "fault" not in fields:
        return None
    fault = InputError(source, *fields["fault"])
    fault.outcome = fields.get("outcome", "not parsed")
    return fault


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else -1
