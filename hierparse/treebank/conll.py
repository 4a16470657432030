"""CoNLL-U and CoNLL-X files. Lines are split here because `conllu.parse` does not keep them."""

from collections.abc import Iterable, Iterator

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value

from hierparse import files
from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files import NumberedLines, PathLike
from hierparse.treebank.sentence import (
    FORM,
    ID,
    MAX_SENTENCE_WORDS,
    MAX_WORD_CHARACTERS,
    Row,
    Sentence,
)

# Words, ranges, empty nodes and comments together.
MAX_SENTENCE_LINES = 5 * MAX_SENTENCE_WORDS


def read_treebank(pattern: PathLike) -> Iterator[Sentence]:
    """Stream the sentences of a file, a glob or a URL."""
    for path in files.expand(pattern):
        yield from parse_conll(files.read_lines(path), files.source_name(path))


def write_treebank(sentences: Iterable[Sentence], path: PathLike) -> None:
    """Write CoNLL-U. An earlier file stays whole until the new one is complete."""
    with files.open_output(path) as stream:
        for sentence in sentences:
            stream.write(sentence.to_conllu())


def parse_conll(
    lines: NumberedLines, source: str, on_fault: FaultHandler = stop
) -> Iterator[Sentence]:
    for comments, block in split_blocks(lines, source):
        try:
            sentence = parse_block(comments, block, source)
        except InputError as fault:
            on_fault(fault)
            sentence = Sentence.unread([*comments, *(line for _, line in block)])
        yield sentence


def split_blocks(
    lines: NumberedLines, source: str
) -> Iterator[tuple[list[str], list[tuple[int, str]]]]:
    """Yield each sentence's comments and its numbered token lines."""
    comments: list[str] = []
    block: list[tuple[int, str]] = []
    last_comment = 0
    for number, line in lines:
        if not line or line.isspace():
            if block:
                yield comments, block
                comments, block = [], []
        elif line[0] == "#" and not block:
            comments.append(line.rstrip("\t"))
            last_comment = number
        else:
            block.append((number, line))
        if len(comments) + len(block) > MAX_SENTENCE_LINES:
            cause = f"over {MAX_SENTENCE_LINES:,} lines without a blank line between sentences"
            raise InputError(source, number, cause)
    if block:
        yield comments, block
    elif comments:
        raise InputError(source, last_comment, "the file ends with a comment and no sentence")


def parse_block(comments: list[str], block: list[tuple[int, str]], source: str) -> Sentence:
    rows = []
    words = range_end = 0
    for number, line in block:
        row = _split_row(line)
        if cause := _row_fault(row):
            raise InputError(source, number, cause)
        if row[ID] == str(words + 1):
            words += 1
            if words > MAX_SENTENCE_WORDS:
                cause = f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
                raise InputError(source, number, cause)
        else:
            range_end = _check_other_id(row[ID], words, range_end, source, number)
        rows.append(row)
    if words == 0 or range_end > words:
        cause = f"the sentence ends before word {max(range_end, 1)}"
        raise InputError(source, block[-1][0], cause)
    return Sentence(rows, comments, source, block[0][0])


def row_faults(block: list[tuple[int, str]], source: str) -> Iterator[InputError]:
    """Every line of a block that is not a row of ten columns."""
    for number, line in block:
        if cause := _row_fault(_split_row(line)):
            yield InputError(source, number, cause)


def _split_row(line: str) -> Row:
    return line.rstrip(" \t").split("\t")


def _row_fault(row: Row) -> str | None:
    if len(row) == 10 and "" not in row and len(row[FORM]) <= MAX_WORD_CHARACTERS:
        return None
    if row[0].startswith("#"):
        return "a comment inside a sentence; is a blank line missing before it?"
    if len(row) != 10:
        hint = "; are they separated by spaces?" if len(row) == 1 and " " in row[0] else ""
        return f"expected 10 tab-separated columns, found {len(row)}{hint}"
    if "" in row:
        return f"the {DEFAULT_FIELDS[row.index('')].upper()} column is empty; write _ for no value"
    return f"the word is over the limit of {MAX_WORD_CHARACTERS:,} characters"


def _check_other_id(text: str, words: int, range_end: int, source: str, number: int) -> int:
    """Accept a range or an empty node in its place. Return the last word that ranges cover."""
    try:
        parsed = parse_id_value(text)
    except (ParseException, ValueError):
        parsed = None
    match parsed:
        case (int(start), "-", int(end)) if start == words + 1 and start > range_end:
            return end
        case (int(after), ".", _) if after == words:
            return range_end
    hint = "; is a blank line missing before it?" if text == "1" else ""
    raise InputError(source, number, f"expected the ID {words + 1}, found {text[:20]!r}{hint}")
