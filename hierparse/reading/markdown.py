"""The prose of a Markdown file, and where each part of it stands in the file."""

import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from hierparse.errors import InputError
from hierparse.files import NumberedLines
from hierparse.text.offsets import OffsetMap

MAX_CHARACTERS = 10_000_000

_LINK_END = re.compile(r"\](\((?:[^()]|\([^()]*\))*\)|\[(?!\^)[^\]]*\])?")
# YAML or TOML. It starts with a key, unlike a paragraph between two rules.
_FRONT_MATTER = re.compile(
    r"(?ms)\A\ufeff?(---|\+\+\+)\s*^(?:#[^\n]*\s*)*(?:[\w\"' .-]+[:=]|\[).*?^(?:\1|\.\.\.)\s*?$"
)
_HTML_BREAK = re.compile(r"<br\b", re.IGNORECASE)
_HTML_BLOCKS = set("p div li td th dt dd summary caption figcaption h1 h2 h3 h4 h5 h6".split())
_HTML_CODE = ("script", "style", "pre")


class Prose:
    """Headings, paragraphs, list items and table cells, each as a paragraph.

    `offsets` leads back to the file, whose lines must have their endings.
    """

    def __init__(self, lines: NumberedLines, source: str) -> None:
        given = list(_within_limit(lines, source))
        self._file = "".join(given)
        self._line_starts = list(itertools.accumulate(map(len, given), initial=0))
        self._pieces: list[str] = []
        self.offsets = OffsetMap()
        self._place = self._at = self._block_end = 0  # in the prose, and twice in the file
        # Without `text_join`, an escape stays a token of its own, with the markup that it had.
        parser = MarkdownIt().enable(["table", "strikethrough"]).disable("text_join")
        parser.use(tasklists_plugin)
        parser.use(footnote_plugin, inline=False, move_to_end=False)
        body = _FRONT_MATTER.sub(lambda m: re.sub(r"[^\r\n]", "", m[0]), self._file)
        for block in parser.parse(body.removeprefix("\ufeff")):
            if block.map and block.type in ("inline", "html_block"):
                self._add_block(block, *(self._line_starts[line] for line in block.map))

    def lines(self) -> Iterator[tuple[int, str]]:
        place = 0
        for line in re.findall(r"[^\n]*\n", "".join(self._pieces)):
            yield bisect_right(self._line_starts, self.offsets.start(place)), line
            place += len(line)

    def _add_block(self, block: Token, start: int, end: int) -> None:
        self._at, self._block_end = max(self._at, start), end
        if block.type == "html_block":
            for piece in _HtmlText().pieces(block.content):
                self._add(piece, piece.strip("\n"))
        for token in block.children or ():
            if token.type in ("text", "code_inline", "text_special"):
                self._add(token.content, token.markup if token.type == "text_special" else None)
            elif token.type.endswith("break") or _HTML_BREAK.match(token.content):
                self._add("\n", "")
            elif token.type == "html_inline":
                self._add("", token.content)
            elif token.type == "footnote_ref":
                self._add("", f"[^{token.meta['label']}]")
            elif token.type in ("link_close", "image") and token.info != "auto":
                address = _LINK_END.search(self._file, self._at, end)
                self._at = address.end() if address else self._at
        self._add("\n", "")
        self._add("\n", "")

    def _add(self, piece: str, markup: str | None) -> None:
        written = piece if markup is None else markup
        start = self._file.find(written, self._at, self._block_end)
        if start < 0 and len(words := re.findall(r"\S+|\s+", piece)) > 1:
            for word in words:  # the parser has changed something in it, such as a line break
                self._add(word, word.strip())
            return
        start, self._at = (start, start + len(written)) if start >= 0 else (self._at, self._at)
        if piece:
            self._pieces.append(piece)
            self.offsets.mark(self._place, start)
            self._place += len(piece)
            self.offsets.mark(self._place, self._at)


class _HtmlText(HTMLParser):
    def pieces(self, html: str) -> list[str]:
        self._found: list[str] = []
        self._in_code = False
        self.feed(html.replace("<![", "<!"))  # HTMLParser fails on such sections
        self.close()
        return self._found

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code |= tag in _HTML_CODE
        self._found += ["\n"] * (2 if tag in _HTML_BLOCKS else tag == "br")

    def handle_endtag(self, tag: str) -> None:
        self._in_code &= tag not in _HTML_CODE

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self._found += filter(None, re.split("(\n)", data))


def _within_limit(lines: NumberedLines, source: str) -> Iterator[str]:
    size = 0
    for number, line in lines:
        if (size := size + len(line)) > MAX_CHARACTERS:
            cause = f"a Markdown file may have up to {MAX_CHARACTERS:,} characters; split it"
            raise InputError(source, number, cause)
        yield line
