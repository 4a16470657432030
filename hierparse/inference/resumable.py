"""An output file that is written under another name, with a record of how far it has come."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from hierparse import files
from hierparse.errors import InputError
from hierparse.treebank.sentence import Sentence

RECORDS = ".hierparse"

_SECONDS_BETWEEN_RECORDS = 1.0


class ResumableOutput:
    """`sentences` is how many of the source's are safely written."""

    def __init__(self, source: Path, target: Path, folder: Path) -> None:
        self.source, self._target = source, target
        key = hashlib.sha256(os.fsencode(target.relative_to(folder))).hexdigest()[:32]
        self._record, self._part = (folder / RECORDS / f"{key}.{end}" for end in ("json", "part"))
        record = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        if target.exists() and record.get("source") != str(source):
            cause = f"it is not the result of {source}; move it or choose another output folder"
            raise InputError(target, None, cause)
        status = source.stat()
        self._identity = {"source": str(source), "state": [status.st_size, status.st_mtime_ns]}
        is_current = self._identity.items() <= record.items()
        self.is_finished = is_current and target.exists() and not self._part.exists()
        can_go_on = is_current and self._part.exists()
        written: list[int] = record["written"] if can_go_on else [0, 0]
        self.sentences, self._size = written

    def write(self, sentences: Iterable[Sentence]) -> None:
        """Add the sentences, and give the file its name once they end."""
        with self._part.open("ab") as stream:
            stream.truncate(self._size)  # what came after the last record is written again
            self._save(stream)
            due = time.monotonic() + _SECONDS_BETWEEN_RECORDS
            for sentence in sentences:
                self._size += stream.write(sentence.to_conllu().encode())
                self.sentences += 1
                if time.monotonic() >= due:
                    self._save(stream)
                    due = time.monotonic() + _SECONDS_BETWEEN_RECORDS
            self._save(stream)
        self._target.parent.mkdir(parents=True, exist_ok=True)
        self._part.replace(self._target)

    def _save(self, stream: BinaryIO) -> None:
        stream.flush()
        os.fsync(stream.fileno())
        with files.open_output(self._record) as record:
            json.dump(self._identity | {"written": [self.sentences, self._size]}, record)
