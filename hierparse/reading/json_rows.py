"""The rows of JSON Lines, or of a JSON array of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hierparse.errors import InputError, LeftOut
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, with_start

# A row that cannot be read keeps its place as a fault, so that later rows keep their numbers.
NumberedRows = Iterator[tuple[int, dict[str, Any] | LeftOut]]

MAX_ARRAY_CHARACTERS = 100_000_000  # an array is held in memory, and is often one line

_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_NO_OBJECT = "this is no object; each row must be one, with a key for its text"


def json_rows(lines: NumberedLines, source: str) -> NumberedRows:
    start, lines = with_start(lines)
    first = next((line.strip() for _, line in start if line.strip()), "")
    is_one_document = first.startswith("[") or first == "{"
    return (_of_array if is_one_document else _of_lines)(lines, source)


def _of_lines(lines: NumberedLines, source: str) -> NumberedRows:
    for number, line in lines:
        if len(line := line.strip()) > MAX_LINE_CHARACTERS:
            cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters"
            yield number, LeftOut(source, number, cause)
            continue
        try:
            row = json.loads(line or "{}")
        except (ValueError, RecursionError) as error:
            cause = f"this line is not JSON ({_cause(error)}); write one object on each line"
            yield number, LeftOut(source, number, cause)
            continue
        if not isinstance(row, dict):
            yield number, LeftOut(source, number, _NO_OBJECT)
        elif row:
            yield number, row


def _of_array(lines: NumberedLines, source: str) -> NumberedRows:
    text, decoder = "".join(_within_limit(lines, source)), json.JSONDecoder()
    number, start, end = 1, 0, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        number, start = number + text.count("\n", start, gap.end()), gap.end()
        try:
            row, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = f"the row that starts here is not JSON ({_cause(error)})"
            raise InputError(source, number, cause) from None
        if not isinstance(row, dict):
            yield number, LeftOut(source, number, _NO_OBJECT)
        elif row:
            yield number, row
    if text.lstrip().startswith("[") and "]" not in text[end:]:
        raise InputError(source, text.count("\n"), "the file is cut off: its array is not closed")


def _within_limit(lines: NumberedLines, source: str) -> Iterator[str]:
    size = 0
    for _, line in lines:
        if (size := size + len(line)) > MAX_ARRAY_CHARACTERS:
            cause = (
                f"a JSON array may have up to {MAX_ARRAY_CHARACTERS:,} characters; "
                "`jq -c '.[]'` turns it into JSON Lines, which have no limit"
            )
            raise InputError(source, 1, cause)
        yield line.rstrip("\r\n") + "\n"


def _cause(error: Exception) -> str:
    return getattr(error, "msg", "it is too large")
