"""The models and options of an output folder, which all of its files share."""

import hashlib
import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.files.model_archive import weights_in
from hierparse.inference.output_records import RECORDS, has_sentences, mark_all_as_stale
from hierparse.languages.catalogue import DEFAULT_MODEL, find_model
from hierparse.migrations import fingerprint_of_0_3


@dataclass(frozen=True)
class CorpusSettings:
    """The fields that may be None are options that a message about an input can ask for."""

    models: Sequence[PathLike]
    other_options: str
    default_language: str
    language: str | None
    input_format: str | None
    text_column: str | None
    id_column: str | None
    encoding: str | None
    language_column: str | None

    def claim(self, folder: Path, has_work_left: bool, has_one_input: bool) -> bool:
        """Refuses a folder with other settings. Returns whether all must be parsed again.

        The settings may change while no sentence is written. While an input is unfinished or has a
        fault, options may be added, since that is how the fault is mended. An encoding would
        garble the folder's other texts, so it may be added only if there are none.
        """
        record, weights = folder / RECORDS / "fingerprint", self._weights()
        own = next(self._fingerprints(weights))
        if files.claim(record, own) or (begun := record.read_text()) in self._fingerprints(weights):
            return False
        if has_sentences(folder):
            fewer = (
                s
                for s in self._with_fewer_options()
                if has_one_input or s.encoding == self.encoding
            )
            earlier = (its for settings in fewer for its in settings._fingerprints(weights))
            if not has_work_left or begun not in earlier:
                cause = (
                    "it was begun with another model or other options; choose a new output folder"
                )
                raise InputError(folder, None, cause)
            logging.getLogger("hierparse").warning(
                f"{folder} was begun with fewer options, so every input is parsed again."
            )
        mark_all_as_stale(folder)
        with files.open_output(record) as stream:
            stream.write(own)
        return True

    def _weights(self) -> list[bytes]:
        """The bundled models do not count, so that a run outlasts a release that improves them."""
        paths = map(find_model, self.models)
        return [(weights_in(path) if path.is_dir() else path).read_bytes() for path in paths]

    def _fingerprints(self, weights: Sequence[bytes]) -> Iterator[str]:
        """Today's fingerprint, and then that of earlier releases."""
        options = (
            f"{self.input_format} {self.language or self.default_language} {self.other_options}"
        )
        if any(of_files := [self.text_column, self.id_column, self.encoding]):
            options += f" {of_files}"
        if self.language_column:
            options += f" {self.language_column!r}"
        digest = hashlib.sha256(options.encode())
        for content in weights:
            digest.update(content)
        yield digest.hexdigest()
        if list(self.models) in ([], [DEFAULT_MODEL]):
            yield fingerprint_of_0_3(options)

    def _with_fewer_options(self) -> Iterator["CorpusSettings"]:
        names = (
            "language",
            "input_format",
            "text_column",
            "id_column",
            "encoding",
            "language_column",
        )
        for values in itertools.product(*({getattr(self, name), None} for name in names)):
            changes: dict[str, Any] = dict(zip(names, values, strict=True))
            yield replace(self, **changes)
