"""Text files as people save them: any line ending, a BOM, UTF-16 and compression."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from hierparse.errors import InputError
from hierparse.files.locations import PathLike, source_name
from hierparse.files.packed import DAMAGE, open_bytes

NumberedLines = Iterable[tuple[int, str]]

MAX_LINE_CHARACTERS = 1_000_000

_BAD_BYTE = re.compile("[\udc80-\udcff]")


def read_lines(
    path: PathLike,
    keep_marks: bool = False,
    keep_endings: bool = False,
    keep_bad_bytes: bool = False,
) -> Iterator[tuple[int, str]]:
    """Yield each line with its number and without its ending. `-` is standard input.

    Files joined with `cat` have byte order marks in the middle too. They go, unless `keep_marks`.
    With `keep_endings` a line keeps its own LF, CRLF or CR. With both, the lines join up to the
    text as given, the mark at the start of UTF-8 included. With `keep_bad_bytes`, what is not UTF-8
    comes as lone surrogates, for the caller to judge.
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
                if "\x00" in line or not (keep_bad_bytes or is_utf8(line)):
                    raise InputError(source, number, "this is not UTF-8 text; save it as UTF-8")
                if keep_endings:
                    line = whole
                keeps_mark = keep_marks and (keep_endings or number > 1)
                yield number, line if keeps_mark else line.removeprefix("\ufeff")
    except (*DAMAGE, UnicodeError) as error:
        raise InputError(source, number + 1, f"the file is cut off or damaged ({error})") from error
    except OSError as error:
        raise InputError(source, None, error.strerror or str(error)) from error


def is_utf8(text: str) -> bool:
    """Whether text that was decoded with `surrogateescape` had no bad bytes."""
    return text.isascii() or not _BAD_BYTE.search(text)


@contextmanager
def _open_text(path: PathLike) -> Iterator[TextIO]:
    with open_bytes(path) as binary:
        is_utf16 = binary.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        # Escaping bad bytes, rather than raising, lets the caller name their line.
        encoding = "utf-16" if is_utf16 else "utf-8"
        text = io.TextIOWrapper(binary, encoding, "surrogateescape", newline="")
        try:
            yield text
        finally:
            text.detach()
