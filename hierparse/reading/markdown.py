"""The prose of a Markdown file, where each part of it stands in the file, and what is skipped."""

import itertools
import logging
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from hierparse.errors import InputError, list_lines
from hierparse.files import NumberedLines
from hierparse.reading import markdown_syntax as syntax
from hierparse.text.offsets import OffsetMap

MAX_CHARACTERS = 10_000_000

_LINK_END = re.compile(r"\](\((?:[^()]|\([^()]*\))*\)|\[(?!\^)[^\[\]]*\])?")
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9-]*)")
# The box of a task, the label of a footnote and the number of a list item are not words.
_WORD = re.compile(r"\[[xX]\]|\[\^[^\[\]]*\]|\b\d{1,3}[.)]|([^\W_]+)")
_SKIPPED_BLOCKS = {"front_matter": "front matter", "code_block": "code", "fence": "code"}


class Prose:
    """Headings, paragraphs, list items and table cells, each as a paragraph.

    `offsets` leads back to the file, whose lines must have their endings. A cursor moves through
    the file, and a warning lists the words that it has passed without finding them in the prose.
    """

    def __init__(self, lines: NumberedLines, source: str) -> None:
        given = list(_within_limit(lines, source))
        self._source, self._numbers = source, [number for number, _ in given]
        self._file = "".join(line for _, line in given)
        self._line_starts = list(itertools.accumulate((len(line) for _, line in given), initial=0))
        self._closed_elements = {name.lower() for name in _CLOSING_TAG.findall(self._file)}
        self._pieces: list[str] = []
        self.offsets = OffsetMap()
        self._place = self._cursor = self._block_end = 0  # in the prose, and twice in the file
        self._skipped_lines: dict[str, list[int]] = {}  # by what they hold
        self._skipped_words = 0
        self._add_blocks(syntax.parse_blocks(self._file), 0)
        self._skip_to(len(self._file), "link definitions")
        self._warn_of_skipped()

    def lines(self) -> Iterator[tuple[int, str]]:
        place = 0
        for line in re.findall(r"[^\n]*\n", "".join(self._pieces)):
            yield self._line_at(self.offsets.start(place)), line
            place += len(line)

    def _add_blocks(self, blocks: Sequence[Token], first_line: int) -> None:
        for block in blocks:
            if block.type == "tr_close":
                self._skip_to(self._block_end, "cells beyond a table's header")
            if not block.map:
                continue
            start, end = (self._line_starts[first_line + line] for line in block.map)
            if block.level + block.nesting >= syntax.MAX_LEVEL:
                cause = f"lists and quotations may be nested up to {syntax.MAX_LIST_DEPTH} deep"
                raise InputError(self._source, self._line_at(start), cause)
            self._skip_to(start, "link definitions")  # which leave no token
            if syntax.is_lone_fence(block):
                inside = first_line + block.map[0] + 1
                self._skip_to(self._line_starts[inside], "code")
                self._add_blocks(syntax.parse_after_lone_fence(block.content), inside)
            elif block.type in _SKIPPED_BLOCKS:
                self._skip_to(end, _SKIPPED_BLOCKS[block.type])
            elif block.type == "inline":
                self._block_end = end
                self._add_inline(block.children or ())

    def _add_inline(self, tokens: Sequence[Token]) -> None:
        rest, target = iter(tokens), ""
        for token in rest:
            if token.type in ("text", "code_inline", "text_special"):
                self._add(token.content, token.markup if token.type == "text_special" else None)
            elif token.type.endswith("break"):
                self._add("\n", "")
            elif token.type == "html_inline":
                self._add_html(token.content, rest)
            elif token.type == "link_open":
                target = "" if token.attrs.get("title") else str(token.attrs["href"])
            elif token.type in ("link_close", "image") and token.info != "auto":
                self._pass_link_end(token.type == "image", target)
        self._end_paragraph()

    def _add_html(self, text: str, rest: Iterator[Token]) -> None:
        tag = syntax.TAG_NAME.match(text)
        if tag is None:
            self._skip_past(text.rpartition("\n")[2].lstrip(), "HTML comments")
        elif not syntax.is_tag(text, self._closed_elements):
            self._add(text, None)
        else:
            self._add("", text)
            name, is_closing = tag[2].lower(), tag[1]
            if name in syntax.CODE_ELEMENTS and not is_closing:
                closing = (t.content for t in rest if t.content.lower().startswith(f"</{name}"))
                self._skip_past(next(closing, ""), "code")
            if name in syntax.BLOCK_ELEMENTS:
                self._end_paragraph()
            elif name == "br":
                self._add("\n", "")

    def _pass_link_end(self, is_picture: bool, target: str) -> None:
        """A target that is an address holds no words."""
        if end := _LINK_END.search(self._file, self._cursor, self._block_end):
            if is_picture:
                self._skip_to(end.start(), "descriptions of pictures")
            elif end[0].endswith(")") and not syntax.ADDRESS.search(target):
                self._skip_to(end.end(), "targets of links")
            self._cursor = end.end()

    def _end_paragraph(self) -> None:
        self._add("\n", "")
        self._add("\n", "")

    def _add(self, piece: str, markup: str | None) -> None:
        """Adds a piece of prose, which the file has as it is, or else as this `markup`."""
        written = piece if markup is None else markup
        start = self._file.find(written, self._cursor, self._block_end)
        if start < 0 and piece and len(words := re.findall(r"\S+|\s+", piece)) > 1:
            for word in words:  # the parser has changed something in it, such as a line break
                self._add(word, word.strip())
            return
        if start < 0:
            start = self._cursor
        else:
            self._skip_to(start, "markup")
            self._cursor = start + len(written)
        if piece:
            self._pieces.append(piece)
            self.offsets.mark(self._place, start)
            self._place += len(piece)
            self.offsets.mark(self._place, self._cursor)

    def _skip_past(self, text: str, kind: str) -> None:
        """Skips to the end of this text, or else of the block."""
        start = self._file.find(text, self._cursor, self._block_end) if text else -1
        self._skip_to(start + len(text) if start >= 0 else self._block_end, kind)

    def _skip_to(self, place: int, kind: str) -> None:
        if place > self._cursor:
            found = _WORD.finditer(self._file, self._cursor, place)
            if words := [word.start() for word in found if word[1]]:
                lines = range(self._line_at(words[0]), self._line_at(words[-1]) + 1)
                self._skipped_lines.setdefault(kind, []).extend(lines)
                self._skipped_words += len(words)
            self._cursor = place

    def _line_at(self, offset: int) -> int:
        return self._numbers[min(bisect_right(self._line_starts, offset), len(self._numbers)) - 1]

    def _warn_of_skipped(self) -> None:
        if self._skipped_words:
            parts = (f"{kind} ({list_lines(its)})" for kind, its in self._skipped_lines.items())
            amount = f"{self._skipped_words:,} word{'s' * (self._skipped_words > 1)}"
            logging.getLogger("hierparse").warning(
                f"{self._source}: skipped {amount} as {', '.join(parts)}."
            )


def _within_limit(lines: NumberedLines, source: str) -> NumberedLines:
    size = 0
    for number, line in lines:
        if (size := size + len(line)) > MAX_CHARACTERS:
            cause = f"a Markdown file may have up to {MAX_CHARACTERS:,} characters; split it"
            raise InputError(source, number, cause)
        yield number, line
