"""A sentence that keeps every line it was read from."""

import itertools
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from conllu.models import TokenList
from conllu.parser import DEFAULT_FIELDS

from hierparse.errors import InputError
from hierparse.treebank import token_lists
from hierparse.treebank.cells import WIDTH, Cells
from hierparse.treebank.layout import BLANK, STANDARD, Layout, Row

COLUMNS: dict[str, int] = {name: index for index, name in enumerate(DEFAULT_FIELDS)}
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
TAG_COLUMNS = ("upos", "xpos", "feats")

MAX_SENTENCE_WORDS = 2_000
MAX_WORD_CHARACTERS = 20_000

# A file that lacks any of these gets them all, so that its sentences keep one layout.
_ANNOTATION_COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel")
_NOT_IN_A_COLUMN = re.compile("[\t\n\r\x00\ud800-\udfff]")


class _RowsOnDemand:
    """The `rows` of a sentence that was made from `Cells`. Once asked for, they take over."""

    def __get__(self, sentence: "Sentence | None", owner: type) -> list[Row]:
        if sentence is None:
            raise AttributeError  # which tells `dataclass` that the field has no default
        return vars(sentence).setdefault("rows", sentence._cells.rows())


@dataclass(frozen=True)
class Sentence:
    """Comment lines and ten-column rows, as written. `line` is where the first row stood.

    Rows are in the standard order whatever the file's `layout`. For CoNLL-U Plus, `extras` holds
    each row's other columns.
    """

    rows: list[Row] = _RowsOnDemand()  # type: ignore[assignment]
    comments: list[str] = field(default_factory=list)
    source: str = field(default="<input>", compare=False)
    line: int = field(default=1, compare=False)
    row_per_line: bool = field(default=True, compare=False)
    alternatives: tuple["Sentence", ...] = ()  # the next best trees, which are written after it
    layout: Layout = STANDARD
    extras: Sequence[Row] = ()
    unannotated: tuple[str, ...] = field(default=(), compare=False)  # columns that its file lacks

    @classmethod
    def from_words(
        cls,
        words: Sequence[str],
        columns: Mapping[str, Sequence[str]] | None = None,
        comments: Sequence[str] = (),
        source: str = "<input>",
        line: int = 1,
    ) -> "Sentence":
        """A sentence of these words, blank but for `columns`, such as `{"upos": [...]}`."""
        given = {"form": words, **(columns or {})}
        for name, values in given.items():
            if cause := _column_fault("words" if name == "form" else name, values, words):
                raise InputError(source, line, cause)
        sentence = cls([], list(comments), source, line, row_per_line=False)
        return sentence.with_cells(_blank_cells(given))

    @classmethod
    def unread(cls, lines: list[str], layout: Layout = STANDARD) -> "Sentence":
        """Lines to write out as they are. It has no words, so models leave it alone."""
        return cls([], lines, layout=layout)

    @classmethod
    def from_token_list(cls, tokens: TokenList, source: str, line: int) -> "Sentence":
        """Words that do not count from 1, as in a filtered list, are renumbered."""
        layout = token_lists.layout_of(tokens)
        cells = [token_lists.to_cells(token, layout) for token in tokens]
        ids = [token["id"] for token in cells]
        if BLANK in ids or len(set(ids)) < len(ids):
            raise InputError(source, line, "every token needs an id of its own")
        lines = [list(token.values()) for token in token_lists.renumber(cells)]
        comments = layout.restate(token_lists.to_comments(tokens.metadata))
        sentence = cls(lines, comments, source, line, row_per_line=False).laid_out_as(layout)
        forms = sentence.column("form")
        if cause := _column_fault("words", forms, forms):
            raise InputError(source, line, cause)
        return sentence

    def laid_out_as(self, layout: Layout) -> "Sentence":
        """The sentence that these rows stand for, if their columns are those of `layout`."""
        if layout.is_standard:
            return self
        parts = [layout.split(cells) for cells in self.rows]
        rows, extras = [row for row, _ in parts], [extra for _, extra in parts]
        return replace(self, rows=rows, layout=layout, extras=extras)

    @cached_property
    def words(self) -> list[Row]:
        """The rows of syntactic words: neither multiword ranges nor empty nodes."""
        is_word = map(str.isdigit, map(operator.itemgetter(ID), self.rows))
        return list(itertools.compress(self.rows, is_word))

    def __len__(self) -> int:
        return len(self.words) if "rows" in vars(self) else len(self._cells.words) // WIDTH

    def column(self, name: str) -> list[str]:
        if "rows" in vars(self):
            return list(map(operator.itemgetter(COLUMNS[name]), self.words))
        return self._cells.column(COLUMNS[name])

    def line_of(self, word: int) -> int:
        """The line of the word with this zero-based position."""
        return self.line + (self.rows.index(self.words[word]) if self.row_per_line else 0)

    def error(self, cause: str, word: int = 0) -> InputError:
        return InputError(self.source, self.line_of(word), cause)

    def with_columns(self, columns: Mapping[str, Sequence[str]]) -> "Sentence":
        """A copy with these columns replaced.

        New heads make an enhanced graph stale, so where there is one, each word's DEPS becomes its
        new basic arc. Empty nodes keep theirs, which leaves the graph connected. Columns that
        the file lacks are added after its own.
        """
        cells = self._cells.with_columns({COLUMNS[name]: new for name, new in columns.items()})
        if "head" in columns and _has_enhanced_graph(cells):
            arcs = zip(cells.column(HEAD), cells.column(DEPREL), strict=True)
            cells = cells.with_columns({DEPS: list(map(":".join, arcs))})
        if self.layout.is_standard:
            return self.with_cells(cells)
        layout = self.layout.including([*_ANNOTATION_COLUMNS, *columns])
        return self.with_cells(cells, layout=layout, comments=layout.restate(self.comments))

    def to_conllu(self) -> str:
        if self.extras:
            lines = list(map("\t".join, map(self.layout.join, self.rows, self.extras)))
        else:
            lines = list(map("\t".join, self.rows)) if "rows" in vars(self) else self._cells.lines()
        text = "\n".join([*self.comments, *lines]) + "\n\n"
        return text + "".join(map(Sentence.to_conllu, self.alternatives))

    def to_token_list(self) -> TokenList:
        """The sentence with its fields parsed as the `conllu` package parses them."""
        lines = map(operator.add, self.rows, self.extras) if self.extras else self.rows
        return token_lists.to_token_list(lines, self.comments, self.layout)

    @property
    def _cells(self) -> Cells:
        return Cells.of(self.rows) if "rows" in vars(self) else vars(self)["cells"]

    def with_cells(self, cells: Cells, **changes: Any) -> "Sentence":
        """A copy with these in place of its rows."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), cells=cells, alternatives=(), **changes)
        for stale in ("rows", "words"):
            vars(copy).pop(stale, None)
        return copy


def blank_rows(columns: Mapping[str, Sequence[str]]) -> list[Row]:
    """Numbered rows with `_` outside these columns, of which `form` must be one."""
    return _blank_cells(columns).rows()


def _blank_cells(columns: Mapping[str, Sequence[str]]) -> Cells:
    by_index = {COLUMNS[name]: values for name, values in columns.items()}
    return Cells.blank(len(columns["form"])).with_columns(by_index)


def _has_enhanced_graph(cells: Cells) -> bool:
    return ":" in "".join([*cells.column(DEPS), *(row[DEPS] for _, row in cells.others)])


def _column_fault(name: str, values: Sequence[str], words: Sequence[str]) -> str | None:
    if not isinstance(values, list | tuple) or not all(isinstance(v, str) for v in values):
        return f"{name} must be a list of strings"
    if len(values) != len(words):
        return f"there are {len(words)} words but {len(values)} values of {name}"
    if len(values) > MAX_SENTENCE_WORDS:
        return f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
    joined = "".join(values)
    if all(values) and len(joined) <= MAX_WORD_CHARACTERS and not _NOT_IN_A_COLUMN.search(joined):
        return None
    for number, value in enumerate(values, start=1):
        if len(value) > MAX_WORD_CHARACTERS:
            return f"word {number} is over the limit of {MAX_WORD_CHARACTERS:,} characters"
        if not value or _NOT_IN_A_COLUMN.search(value):
            return f"item {number} of {name} is empty, or holds a tab, line break or non-character"
    return None
