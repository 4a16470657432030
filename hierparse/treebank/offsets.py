"""Where a token stood in the input text, as an attribute in MISC."""

import re

from hierparse.treebank.sentence import ID, MISC, Sentence

_TOKEN_RANGE = re.compile(r"(?:^|\|)TokenRange=(\d+):(\d+)")


def token_range(start: int, end: int) -> str:
    return f"TokenRange={start}:{end}"


def read_token_ranges(sentence: Sentence) -> list[list[int] | None]:
    """The start and end of each word's token, which the words of a multiword token share."""
    ranges: list[list[int] | None] = []
    for row in sentence.rows:
        if "." not in row[ID]:
            found = _TOKEN_RANGE.search(row[MISC])
            uncovered_words = int(row[ID].rpartition("-")[2]) - len(ranges)
            ranges += [[int(found[1]), int(found[2])] if found else None] * uncovered_words
    return ranges
