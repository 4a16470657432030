"""Output that leaves an earlier file whole until the new one is complete."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from hierparse.errors import InputError
from hierparse.files.locations import STANDARD_STREAM, PathLike


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(path, None, "this is a folder; name a file to write")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathLike) -> Iterator[TextIO]:
    """Write UTF-8 with `\\n`, compressed if the name says so. `-` is standard output."""
    try:
        with _open_output(path) as stream:
            yield stream
    except OSError as error:
        # A failed write names no file.
        error.filename = error.filename or ("<stdout>" if path == STANDARD_STREAM else str(path))
        raise


@contextmanager
def _open_output(path: PathLike) -> Iterator[TextIO]:
    if path == STANDARD_STREAM:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        yield sys.stdout
        sys.stdout.flush()
        return
    openers: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
    opener = openers.get(Path(path).suffix, open)
    with ExitStack() as stack:
        is_device = Path(path).is_char_device() or Path(path).is_fifo()
        destination = path if is_device else stack.enter_context(replacing(path))
        yield stack.enter_context(opener(destination, "wt", encoding="utf-8", newline="\n"))


def claim(record: Path, fingerprint: str) -> bool:
    """Whether resumable work may go on: the record is new, or holds this fingerprint."""
    if not record.exists():
        with open_output(record) as stream:
            stream.write(fingerprint)
    return record.read_text() == fingerprint
