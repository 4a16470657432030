"""Text files as people save them: any line ending, a BOM, UTF-16 and compression."""

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from hierparse.errors import HierparseError, InputError
from hierparse.files.locations import PathLike, source_name
from hierparse.files.packed import DAMAGE, open_bytes

NumberedLines = Iterable[tuple[int, str]]

MAX_LINE_CHARACTERS = 1_000_000

_START_LINES, _START_CHARACTERS = 100, 1_000_000
_UTF16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_BAD_BYTE = re.compile("[\udc80-\udcff]")


def read_lines(
    path: PathLike,
    keep_marks: bool = False,
    keep_endings: bool = False,
    keep_bad_bytes: bool = False,
    encoding: str = "utf-8",
    remedy: str = "",
    max_characters: int = MAX_LINE_CHARACTERS,
) -> Iterator[tuple[int, str]]:
    """Yield each line with its number and without its ending. `-` is standard input.

    Files joined with `cat` have byte order marks in the middle too. They go, unless `keep_marks`.
    With `keep_endings` a line keeps its own LF, CRLF or CR. With both, the lines join up to the
    text as given, the mark at the start of UTF-8 included. With `keep_bad_bytes`, what is not UTF-8
    comes as lone surrogates, for the caller to judge. `remedy` ends the message about a
    wrong `encoding`.
    """
    source, number = source_name(path), 0
    try:
        with _open_text(path, encoding) as stream:
            while whole := stream.readline(max_characters + len("\r\n")):
                number += 1
                line = whole.rstrip("\r\n")
                if len(line) > max_characters:
                    cause = f"the line is over the limit of {max_characters:,} characters"
                    raise InputError(source, number, cause)
                if "\x00" in line or not (keep_bad_bytes or is_utf8(line)):
                    nul = " (it holds a NUL)" * ("\x00" in line)
                    cause = (
                        f"this is not {encoding.upper()} text{nul}; save it as {encoding.upper()}"
                    )
                    raise InputError(source, number, cause + remedy)
                if keep_endings:
                    line = whole
                keeps_mark = keep_marks and (keep_endings or number > 1)
                yield number, line if keeps_mark else line.removeprefix("\ufeff")
    except (*DAMAGE, UnicodeError) as error:
        raise InputError(source, number + 1, f"the file is cut off or damaged ({error})") from error
    except OSError as error:
        raise InputError(source, None, error.strerror or str(error)) from error


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Numbered, and each with its own ending."""
    return enumerate(io.StringIO(text, newline=""), start=1)


def with_start(lines: NumberedLines) -> tuple[list[tuple[int, str]], Iterator[tuple[int, str]]]:
    """The first lines, to tell a format by, and all of the lines."""
    rest, start, size = iter(lines), [], 0
    for numbered in itertools.islice(rest, _START_LINES):
        start.append(numbered)
        if (size := size + len(numbered[1])) > _START_CHARACTERS:
            break
    return start, itertools.chain(start, rest)


def require_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except LookupError:
        raise HierparseError(f"{name!r} is not an encoding, as cp1252 or shift_jis is") from None


def is_utf8(text: str) -> bool:
    """Whether text that was decoded with `surrogateescape` had no bad bytes."""
    return text.isascii() or not _BAD_BYTE.search(text)


@contextmanager
def _open_text(path: PathLike, encoding: str) -> Iterator[TextIO]:
    with open_bytes(path) as binary:
        # A byte order mark outranks the encoding that was named for a whole folder.
        if binary.peek(3).startswith(codecs.BOM_UTF8):
            encoding = "utf-8"
        elif binary.peek(2)[:2] in _UTF16_MARKS and "32" not in encoding:
            encoding = "utf-16"
        # Escaping bad bytes, rather than raising, lets the caller name their line.
        text = io.TextIOWrapper(binary, encoding, "surrogateescape", newline="")
        try:
            yield text
        finally:
            text.detach()
