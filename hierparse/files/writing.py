"""Output that leaves an earlier file whole until the new one is complete."""

import bz2
import errno
import gzip
import io
import lzma
import os
import shutil
import stat
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from hierparse.errors import InputError
from hierparse.files.locations import STANDARD_STREAM, PathLike

# Each takes the stream to write to and the file's name, which gzip records.
_COMPRESSORS: dict[str, Callable[[BinaryIO, str], Any]] = {
    ".gz": lambda stream, name: gzip.GzipFile(name, "wb", fileobj=stream),
    ".xz": lambda stream, _: lzma.LZMAFile(stream, "wb"),  # noqa: SIM115
    ".bz2": lambda stream, _: bz2.BZ2File(stream, "wb"),
}
_MAX_LINKS = 40


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    A pipe, a device or an open descriptor stays in its place, and is sent the content then.
    """
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        raise InputError(path, None, "this is a folder; name a file to write")
    if _is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder, Path(path).name)
            yield scratch
            with naming(path), scratch.open("rb") as content, _open_stream(path) as stream:
                shutil.copyfileobj(content, stream)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with naming(path, scratch):
            create_like(target, scratch)
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathLike) -> Iterator[TextIO]:
    """Write UTF-8 with `\\n`, compressed if the name says so. `-` is standard output."""
    if path == STANDARD_STREAM:
        with naming("<stdout>"):
            _require_open(sys.stdout)
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="\n")
            if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
                # Under `python -u`, a write that is cut short would go unnoticed.
                with open(sys.stdout.fileno(), "w", 1, "utf-8", newline="\n", closefd=False) as out:
                    yield out
                return
            yield sys.stdout
            sys.stdout.flush()
        return
    with naming(path), ExitStack() as stack:
        if _is_stream(path):
            binary = stack.enter_context(_open_stream(path))
        else:
            binary = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if compress := _COMPRESSORS.get(Path(path).suffix.lower()):
            binary = stack.enter_context(compress(binary, Path(path).name))
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", newline="\n"))


def create_like(target: Path, scratch: Path) -> None:
    """Creates the file that will replace `target`, for no more readers than that has."""
    if not target.exists():
        return
    status = target.stat()
    scratch.touch(0o600)
    with suppress(OSError, AttributeError):  # we are not in that group, or this is Windows
        os.chown(scratch, -1, status.st_gid)
    scratch.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)


def claim(record: Path, fingerprint: str) -> bool:
    """Whether resumable work may go on: the record is new, or holds this fingerprint."""
    if not record.exists():
        with open_output(record) as stream:
            stream.write(fingerprint)
    return record.read_text() == fingerprint


@contextmanager
def naming(path: PathLike, scratch: Path | None = None) -> Iterator[None]:
    """A failed write names no file, or a scratch file that the user has never heard of."""
    try:
        yield
    except OSError as error:
        if error.filename is None or (scratch and str(error.filename) == str(scratch)):
            error.filename = str(path)
        raise


def _is_stream(path: PathLike) -> bool:
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or _descriptor(path) is not None


def _open_stream(path: PathLike) -> BinaryIO:
    """Opening /dev/stdout anew would empty a file that the shell has opened to append to."""
    descriptor = _descriptor(path)
    if descriptor is None:
        return open(path, "wb")
    if descriptor == 1:
        _require_open(sys.__stdout__)  # or else the number now belongs to some other file
    return open(descriptor, "wb", closefd=False)


def _descriptor(path: PathLike) -> int | None:
    """The N of /dev/fd/N, to which /dev/stdout and its like are links."""
    link = Path(path)
    for _ in range(_MAX_LINKS):
        if link.name.isdecimal() and link.parent.resolve() == Path("/dev/fd").resolve():
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def _require_open(stream: TextIO | None) -> None:
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
