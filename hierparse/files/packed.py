"""Compressed files and zips, told by their first bytes.

A download has no ending, and a browser may unpack a file and leave it its `.gz`. Libraries that
trust the name first, such as xopen, fail on that.
"""

import bz2
import errno
import gzip
import io
import lzma
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from hierparse.errors import InputError
from hierparse.files.downloads import local_path
from hierparse.files.locations import STANDARD_STREAM, PathLike, source_name

# What reading raises for a file that is cut off or damaged.
DAMAGE = (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_ZIP = b"PK\x03\x04"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CHUNK_BYTES = 1 << 20


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedReader]:
    """A file's content, out of gzip, xz, bzip2 or a zip of one file. `-` is standard input."""
    with ExitStack() as stack:
        stream: Any
        if path != STANDARD_STREAM:
            stream = stack.enter_context(local_path(path).open("rb"))
        elif sys.stdin is None:
            raise InputError(source_name(path), None, "it is closed")
        else:
            stream = sys.stdin.buffer
        if stream.peek(len(_ZIP)).startswith(_ZIP):
            stream = stack.enter_context(io.BufferedReader(_only_member(stream, path)))
        for magic, decompress in _DECOMPRESSORS.items():
            if stream.peek(len(magic)).startswith(magic):
                stream = stack.enter_context(io.BufferedReader(decompress(stream)))
                break
        yield stream


@contextmanager
def unpacked_file(path: PathLike) -> Iterator[Path]:
    """The content as a file on disk, for a library that needs one. It is temporary if packed."""
    local = local_path(path)
    if not _start(local).startswith((_ZIP, *_DECOMPRESSORS)):
        yield local
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "content")
        with unpacking(path), open_bytes(path) as content, copy.open("wb") as stream:
            shutil.copyfileobj(content, stream, _CHUNK_BYTES)
        yield copy


def is_zip(path: Path) -> bool:
    return path.is_file() and _start(path).startswith(_ZIP)


@contextmanager
def unzipped(path: Path) -> Iterator[Path]:
    """A temporary folder with the files of a zip."""
    with tempfile.TemporaryDirectory() as folder:
        with unpacking(path), zipfile.ZipFile(path) as archive:
            archive.extractall(folder, zipped_files(archive))
        yield Path(folder)


@contextmanager
def unpacking(path: PathLike) -> Iterator[None]:
    """Blames the file for a failure, unless the temporary folder is full."""
    try:
        yield
    except (*DAMAGE, OSError, RuntimeError) as error:  # the last for a zip with a password
        if getattr(error, "errno", None) in _NO_ROOM:
            cause = (
                f"no room in this temporary folder to unpack {path}; "
                "free some, or set TMPDIR to another folder"
            )
            raise InputError(tempfile.gettempdir(), None, cause) from error
        if isinstance(error, PermissionError):
            raise
        raise InputError(path, None, f"the file is cut off or damaged ({error})") from error


def is_macos_extra(member: str) -> bool:
    """macOS packs a second file, with its attributes, for each real one."""
    return member.startswith("__MACOSX/") or PurePosixPath(member).name.startswith("._")


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(16)


def zipped_files(archive: zipfile.ZipFile) -> list[str]:
    names = archive.namelist()
    return [name for name in names if not name.endswith("/") and not is_macos_extra(name)]


def _only_member(stream: io.BufferedReader, path: PathLike) -> Any:
    if not stream.seekable():
        raise InputError(source_name(path), None, "a zip cannot be read from a pipe; name the file")
    archive = zipfile.ZipFile(stream)
    names = zipped_files(archive)
    if len(names) != 1:
        cause = f"this zip holds {len(names)} files; unzip it, and name the one to read"
        raise InputError(source_name(path), None, cause)
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or a compression method that Python lacks
        raise InputError(source_name(path), None, f"unzip it first ({error})") from error
