"""Text files as people save them: any line ending, a BOM, UTF-16 and compression."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from hierparse.errors import InputError
from hierparse.files.locations import STANDARD_STREAM, PathLike, local_path, source_name

NumberedLines = Iterable[tuple[int, str]]

MAX_LINE_CHARACTERS = 1_000_000

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


def read_lines(
    path: PathLike, keep_marks: bool = False, keep_endings: bool = False
) -> Iterator[tuple[int, str]]:
    """Yield each line with its number and without its ending. `-` is standard input.

    Files joined with `cat` have byte order marks in the middle too. They go, unless `keep_marks`.
    With `keep_endings` a line keeps its own LF, CRLF or CR. With both, the lines join up to the
    text as given, the mark at the start of UTF-8 included.
    """
    source, number = source_name(path), 0
    try:
        with _open_text(path) as stream:
            while whole := stream.readline(MAX_LINE_CHARACTERS + len("\r\n")):
                number += 1
                line = whole.rstrip("\r\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters"
                    raise InputError(source, number, cause)
                if ("\x00" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise InputError(source, number, "this is not UTF-8 text; save it as UTF-8")
                if keep_endings:
                    line = whole
                keeps_mark = keep_marks and (keep_endings or number > 1)
                yield number, line if keeps_mark else line.removeprefix("\ufeff")
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise InputError(source, number + 1, f"the file is cut off or damaged ({error})") from error
    except OSError as error:
        raise InputError(source, None, error.strerror or str(error)) from error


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
        encoding = "utf-16" if is_utf16 else "utf-8"
        text = io.TextIOWrapper(binary, encoding, "surrogateescape", newline="")
        try:
            yield text
        finally:
            text.detach()
