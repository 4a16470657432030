"""Cuts a CoNLL file into the lines of each sentence, and finds which columns they have."""

import re
from collections.abc import Iterator

from hierparse.errors import InputError
from hierparse.files import NumberedLines
from hierparse.treebank.layout import STANDARD, Layout
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS

# Words, ranges, empty nodes and comments together.
MAX_SENTENCE_LINES = 5 * MAX_SENTENCE_WORDS

# Of a file that has two columns and no header. It is written out as ordinary CoNLL-U.
ID_AND_FORM = Layout(("ID", "FORM"))

_ID_AND_FORM_LINE = re.compile(r"\d+([-.]\d+)?\t[^\t]+\s*")


class Block(list[tuple[int, str]]):
    """A sentence's numbered token lines, which know the layout of their file."""

    layout = STANDARD


def layout_of(block: list[tuple[int, str]]) -> Layout:
    return block.layout if isinstance(block, Block) else STANDARD


def split_blocks(lines: NumberedLines, source: str) -> Iterator[tuple[list[str], Block]]:
    """Yield each sentence's comments and its numbered token lines.

    A `# global.columns` holds until the next, since files get joined.
    """
    comments: list[str] = []
    block = Block()
    layout: Layout | None = None
    last_comment = 0
    for number, line in lines:
        if not line or line.isspace():
            if block:
                layout = block.layout = layout or _undeclared_layout(block)
                yield comments, block
                comments, block = [], Block()
        elif line[0] == "#" and not block and not _is_row(line, layout):
            comments.append(line.rstrip("\t"))
            last_comment = number
            layout = _declared_layout(line, source, number) or layout
        else:
            block.append((number, line))
        if len(comments) + len(block) > MAX_SENTENCE_LINES:
            cause = f"over {MAX_SENTENCE_LINES:,} lines without a blank line between sentences"
            raise InputError(source, number, cause)
    if block:
        block.layout = layout or _undeclared_layout(block)
        yield comments, block
    elif not all(map(Layout.declared_by, comments)):
        raise InputError(source, last_comment, "the file ends with a comment and no sentence")


def _declared_layout(comment: str, source: str, number: int) -> Layout | None:
    layout = Layout.declared_by(comment)
    if layout and (cause := layout.fault()):
        raise InputError(source, number, cause)
    return layout


def _undeclared_layout(first: Block) -> Layout:
    """The first sentence decides, so that a file cut off in a later one is still refused."""
    has_two_columns = all(_ID_AND_FORM_LINE.fullmatch(line) for _, line in first)
    return ID_AND_FORM if has_two_columns else STANDARD


def _is_row(line: str, layout: Layout | None) -> bool:
    """Where ID is not the first column, a row can start with `#`."""
    if layout is None or layout.keys[0] == "id":
        return False
    return line.rstrip("\t").count("\t") == len(layout.keys) - 1
