"""Text files as people save them: any line ending, a BOM, UTF-16, compression, globs and URLs."""

import bz2
import codecs
import glob
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from hierparse.errors import InputError

PathLike = str | os.PathLike[str]
NumberedLines = Iterable[tuple[int, str]]

STANDARD_STREAM = "-"
MAX_LINE_CHARACTERS = 1_000_000

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


def source_name(path: PathLike) -> str:
    """What messages call this input."""
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def expand(pattern: PathLike) -> list[str]:
    """The files that a path, a glob or a URL stands for, in sorted order."""
    name = os.path.expanduser(pattern)
    if name == STANDARD_STREAM or _is_url(name) or os.path.exists(name):
        return [name]
    if matches := sorted(glob.glob(name, recursive=True)):
        return matches
    raise InputError(name, None, "no such file")


def short_names(paths: Sequence[PathLike]) -> list[str]:
    """A name for each file: the part of its path, without endings, that sets it apart."""
    parts = [[*Path(path).parent.parts, Path(path).name.partition(".")[0]] for path in paths]
    for depth in range(1, min(map(len, parts)) + 1):
        names = [path[-depth] for path in parts]
        if len(set(names)) == len(names) and not {"", "..", os.sep} & set(names):
            return names
    return [f"{number}_{Path(path).name}" for number, path in enumerate(paths, start=1)]


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """For an output that could not take the place of an input."""
    if not Path(output).is_file():
        return
    paths = (Path(path) for name in inputs for path in expand(name))
    if any(path.exists() and path.samefile(output) for path in paths):
        raise InputError(output, None, "this is an input and would be lost; choose another output")


def local_path(path: PathLike) -> Path:
    """The path itself, or the cached download of a URL."""
    if not _is_url(str(path)):
        return Path(path).expanduser()
    from cached_path import cached_path  # slow to import

    try:
        return Path(cached_path(str(path)))
    except OSError as error:
        raise InputError(path, None, f"cannot download it ({error})") from error


def read_lines(path: PathLike, keep_marks: bool = False) -> Iterator[tuple[int, str]]:
    """Yield each line with its number and without its ending. `-` is standard input.

    Files joined with `cat` have byte order marks in the middle too. They go, unless `keep_marks`.
    """
    source, number = source_name(path), 0
    try:
        with _open_text(path) as stream:
            while line := stream.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters"
                    raise InputError(source, number, cause)
                if ("\x00" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise InputError(source, number, "this is not UTF-8 text; save it as UTF-8")
                yield number, line if keep_marks and number > 1 else line.removeprefix("\ufeff")
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise InputError(source, number + 1, f"the file is cut off or damaged ({error})") from error
    except OSError as error:
        raise InputError(source, None, error.strerror or str(error)) from error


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


def _is_url(name: str) -> bool:
    return re.match(r"(https?|s3|gs|hf)://", name) is not None


@contextmanager
def _open_text(path: PathLike) -> Iterator[TextIO]:
    with ExitStack() as stack:
        binary: Any = sys.stdin.buffer
        if path != STANDARD_STREAM:
            binary = stack.enter_context(local_path(path).open("rb"))
        for magic, decompress in _DECOMPRESSORS.items():
            if binary.peek(len(magic)).startswith(magic):
                binary = stack.enter_context(io.BufferedReader(decompress(binary)))
                break
        is_utf16 = binary.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        # Escaping bad bytes, rather than raising, lets the caller name their line.
        text = io.TextIOWrapper(binary, "utf-16" if is_utf16 else "utf-8", "surrogateescape")
        try:
            yield text
        finally:
            text.detach()
