"""Makes AllenNLP refuse a damaged archive. It stops reading just before gzip's checksum."""

import inspect
import os
import shutil
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from allennlp.models import archival

from hierparse import files
from hierparse.files import PathLike


def verify_archives() -> None:
    _verify_archives_being_loaded()
    archival.extracted_archive = _extracted_archive


@contextmanager
def _extracted_archive(resolved_archive_file: PathLike, cleanup: bool = True) -> Iterator[str]:
    folder = tempfile.mkdtemp()
    is_extracted = False
    try:
        files.extract_archive(resolved_archive_file, folder)
        is_extracted = True
        yield folder
    finally:
        if cleanup or not is_extracted:
            shutil.rmtree(folder, ignore_errors=True)


def _verify_archives_being_loaded() -> None:
    """An archive's config may be the first to import the plugin, once it has been extracted."""
    loading = inspect.unwrap(archival.load_archive).__code__
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code is loading and os.path.isfile(
            path := frame.f_locals["resolved_archive_file"]
        ):
            with files.open_archive(path):
                pass
