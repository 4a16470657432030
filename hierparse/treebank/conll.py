"""CoNLL-U, CoNLL-U Plus and CoNLL-X. Lines are split here, as `conllu.parse` loses them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from hierparse import files
from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files import NumberedLines, PathLike
from hierparse.files.inputs import without_endings
from hierparse.treebank.documents import UNNAMED, Document
from hierparse.treebank.layout import STANDARD, WIDTH, Cells, Layout, Row
from hierparse.treebank.sentence import (
    MAX_SENTENCE_WORDS,
    MAX_WORD_CHARACTERS,
    Sentence,
    in_documents,
)
from hierparse.treebank.streams import seldom_collecting

_WORD_IDS = list(map(str, range(1, MAX_SENTENCE_WORDS + 1)))

# Words, ranges, empty nodes and comments together.
MAX_SENTENCE_LINES = 5 * MAX_SENTENCE_WORDS
MAX_SENTENCE_CHARACTERS = 5_000_000

# Of a file that has two columns and no header. It is written out as ordinary CoNLL-U.
ID_AND_FORM = Layout(("ID", "FORM"))

_ID_AND_FORM_LINE = re.compile(r"\d+([-.]\d+)?\t[^\t]+(\t\s*)?")


class Block(NamedTuple):
    """A sentence's comments, its numbered token lines, and the layout of its file."""

    comments: list[str]
    lines: list[tuple[int, str]]
    layout: Layout


def read_treebank(pattern: PathLike) -> Iterator[Sentence]:
    """Stream the sentences of a file, a glob or a URL."""
    for path in files.expand(pattern):
        whole = Document(without_endings(files.file_name(path)))
        yield from parse_conll(files.read_lines(path), files.source_name(path), stop, whole)


def write_treebank(sentences: Iterable[Sentence], path: PathLike) -> None:
    """Write CoNLL-U. An earlier file stays whole until the new one is complete."""
    with files.open_output(path) as stream, seldom_collecting():
        stream.writelines(as_conllu(sentences))


def as_conllu(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in _declaring_columns(map(Sentence.with_numbers_as_text, sentences)):
        yield sentence.to_conllu()


def parse_conll(
    lines: NumberedLines, source: str, on_fault: FaultHandler = stop, whole: Document = UNNAMED
) -> Iterator[Sentence]:
    """Sentences before any `# newdoc` belong to the document `whole`."""
    return in_documents(_parse_blocks(lines, source, on_fault), whole)


def _parse_blocks(lines: NumberedLines, source: str, on_fault: FaultHandler) -> Iterator[Sentence]:
    for block in split_blocks(lines, source):
        try:
            sentence = parse_block(block, source)
        except InputError as fault:
            on_fault(fault)
            layout = STANDARD if block.layout is ID_AND_FORM else block.layout
            sentence = Sentence.unread(
                [*block.comments, *(line for _, line in block.lines)], layout
            )
        yield sentence


def split_blocks(lines: NumberedLines, source: str) -> Iterator[Block]:
    """A `# global.columns` holds until the next, since files get joined."""
    comments: list[str] = []
    rows: list[tuple[int, str]] = []
    layout: Layout | None = None
    last_comment = size = 0
    for number, line in lines:
        size += len(line)
        if not line or line.isspace():
            if rows:
                layout = layout or _undeclared_layout(rows)
                yield Block(comments, rows, layout)
                comments, rows, size = [], [], 0
        elif line[0] == "#" and not rows and not _is_row(line, layout):
            comments.append(line.rstrip("\t"))
            last_comment = number
            layout = _declared_layout(line, source, number) or layout
        else:
            rows.append((number, line))
        if len(comments) + len(rows) > MAX_SENTENCE_LINES or size > MAX_SENTENCE_CHARACTERS:
            cause = (
                f"over {MAX_SENTENCE_LINES:,} lines or {MAX_SENTENCE_CHARACTERS:,} characters "
                "without a blank line between sentences"
            )
            raise InputError(source, number, cause)
    if rows:
        yield Block(comments, rows, layout or _undeclared_layout(rows))
    elif not all(map(Layout.declared_by, comments)):
        raise InputError(source, last_comment, "the file ends with a comment and no sentence")


def parse_block(block: Block, source: str) -> Sentence:
    comments, lines, layout = block
    if layout is STANDARD and (cells := _plain_words(lines)):
        return Sentence(cells, comments, source, lines[0][0])

    id_column, rows = layout.keys.index("id"), []
    words = range_end = 0
    for number, line in lines:
        row = _split_row(line)
        if cause := _row_fault(row, layout):
            raise InputError(source, number, cause)
        if row[id_column] == str(words + 1):
            words += 1
            if words > MAX_SENTENCE_WORDS:
                cause = f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
                raise InputError(source, number, cause)
        else:
            range_end = _check_other_id(row[id_column], words, range_end, source, number)
        rows.append(row)
    if words == 0 or range_end > words:
        cause = f"the sentence ends before word {max(range_end, 1)}"
        raise InputError(source, lines[-1][0], cause)
    sentence = Sentence.from_rows(rows, comments, source, lines[0][0], layout)
    return replace(sentence, layout=STANDARD, extras=()) if layout is ID_AND_FORM else sentence


def row_faults(block: Block, source: str) -> Iterator[InputError]:
    """Every line of a block that is not a row of the file's columns."""
    for number, line in block.lines:
        if cause := _row_fault(_split_row(line), block.layout):
            yield InputError(source, number, cause)


def _declaring_columns(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Put `# global.columns` first, and wherever the columns change, whatever the order."""
    in_force = STANDARD
    for sentence in sentences:
        layout = sentence.layout
        if not (layout.is_standard and in_force.is_standard):
            own = [comment for comment in sentence.comments if Layout.declared_by(comment)]
            header = [] if layout == in_force else own[-1:] or [layout.header]
            others = [comment for comment in sentence.comments if comment not in own]
            sentence = replace(sentence, comments=header + others)
        in_force = layout
        yield sentence


def _plain_words(numbered: NumberedLines) -> Cells | None:
    """Most sentences have only words and no fault, and need no look at each line."""
    lines = list(map(str.rstrip, map(itemgetter(1), numbered), repeat(" \t")))
    text = "\t".join(lines)
    cells = text.split("\t")
    is_whole = set(map(str.count, lines, repeat("\t"))) == {WIDTH - 1} and all(cells)
    is_short = len(text) <= MAX_WORD_CHARACTERS
    return (
        Cells(cells)
        if is_whole and is_short and cells[::WIDTH] == _WORD_IDS[: len(lines)]
        else None
    )


def _split_row(line: str) -> Row:
    return line.rstrip(" \t").split("\t")


def _row_fault(row: Row, layout: Layout) -> str | None:
    width = len(layout.names)
    is_whole = len(row) == width and "" not in row
    if is_whole and len(row[layout.keys.index("form")]) <= MAX_WORD_CHARACTERS:
        return None
    if row[0].startswith("#"):
        return "a comment inside a sentence; is a blank line missing before it?"
    if len(row) != width:
        hint = "; are they separated by spaces?" if len(row) == 1 and " " in row[0] else ""
        if layout not in (STANDARD, ID_AND_FORM):
            hint = hint or "; `# global.columns` must name the columns that the file has"
        elif len(row) > width:
            hint = "; name them all in a first line, `# global.columns = ID FORM ...`"
        return f"expected {width} tab-separated columns, found {len(row)}{hint}"
    if "" in row:
        return f"the {layout.names[row.index('')]} column is empty; write _ for no value"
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


def _declared_layout(comment: str, source: str, number: int) -> Layout | None:
    layout = Layout.declared_by(comment)
    if layout and (cause := layout.fault()):
        raise InputError(source, number, cause)
    return layout


def _undeclared_layout(first: NumberedLines) -> Layout:
    """The first sentence decides, so that a file cut off in a later one is still refused."""
    has_two_columns = all(_ID_AND_FORM_LINE.fullmatch(line) for _, line in first)
    return ID_AND_FORM if has_two_columns else STANDARD


def _is_row(line: str, layout: Layout | None) -> bool:
    """Where ID is not the first column, a row can start with `#`."""
    if layout is None or layout.keys[0] == "id":
        return False
    return line.rstrip("\t").count("\t") == len(layout.keys) - 1
