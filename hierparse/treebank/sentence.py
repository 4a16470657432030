"""A sentence that keeps every line it was read from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from conllu.models import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS
from conllu.serializer import serialize_field

from hierparse.errors import InputError

COLUMNS: dict[str, int] = {name: index for index, name in enumerate(DEFAULT_FIELDS)}
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
TAG_COLUMNS = ("upos", "xpos", "feats")
BLANK = "_"

MAX_SENTENCE_WORDS = 2_000
MAX_WORD_CHARACTERS = 20_000

Row = list[str]

_NOT_IN_A_COLUMN = re.compile("[\t\n\r\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Sentence:
    """Comment lines and ten-column rows, as written. `line` is where the first row stood."""

    rows: list[Row]
    comments: list[str] = field(default_factory=list)
    source: str = field(default="<input>", compare=False)
    line: int = field(default=1, compare=False)
    row_per_line: bool = field(default=True, compare=False)
    alternatives: tuple["Sentence", ...] = ()  # the next best trees, which are written after it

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
        return cls(blank_rows(given), list(comments), source, line, row_per_line=False)

    @classmethod
    def unread(cls, lines: list[str]) -> "Sentence":
        """Lines to write out as they are. It has no words, so models leave it alone."""
        return cls([], lines)

    @classmethod
    def from_token_list(cls, tokens: TokenList, source: str, line: int) -> "Sentence":
        comments = [
            f"# {key} = {text}" if text else f"# {key}" for key, text in tokens.metadata.items()
        ]
        rows = [[serialize_field(token.get(name)) for name in COLUMNS] for token in tokens]
        sentence = cls(rows, comments, source, line, row_per_line=False)
        forms = sentence.column("form")
        if cause := _column_fault("words", forms, forms):
            raise InputError(source, line, cause)
        if any(row[ID] == BLANK for row in rows):
            raise InputError(source, line, "every token needs an id")
        return sentence

    @cached_property
    def words(self) -> list[Row]:
        """The rows of syntactic words: neither multiword ranges nor empty nodes."""
        return [row for row in self.rows if row[ID].isdigit()]

    def __len__(self) -> int:
        return len(self.words)

    def column(self, name: str) -> list[str]:
        index = COLUMNS[name]
        return [word[index] for word in self.words]

    def line_of(self, word: int) -> int:
        """The line of the word with this zero-based position."""
        return self.line + (self.rows.index(self.words[word]) if self.row_per_line else 0)

    def error(self, cause: str, word: int = 0) -> InputError:
        return InputError(self.source, self.line_of(word), cause)

    def with_columns(self, columns: Mapping[str, Sequence[str]]) -> "Sentence":
        """A copy with these columns replaced.

        New heads make an enhanced graph stale, so where there is one, each word's DEPS becomes its
        new basic arc. Empty nodes keep theirs, which leaves the graph connected.
        """
        rows = [row.copy() for row in self.rows]
        copy = Sentence(rows, self.comments, self.source, self.line, self.row_per_line)
        for name, values in columns.items():
            index = COLUMNS[name]
            for word, value in zip(copy.words, values, strict=True):
                word[index] = value
        if "head" in columns and any(":" in row[DEPS] for row in rows):
            for word in copy.words:
                word[DEPS] = f"{word[HEAD]}:{word[DEPREL]}"
        return copy

    def to_conllu(self) -> str:
        text = "\n".join([*self.comments, *map("\t".join, self.rows)]) + "\n\n"
        return text + "".join(map(Sentence.to_conllu, self.alternatives))

    def to_token_list(self) -> TokenList:
        """The sentence with its fields parsed as the `conllu` package parses them."""
        metadata = Metadata()
        for comment in self.comments:
            key, _, value = comment[1:].partition("=")
            metadata[key.strip()] = value.strip() or None
        return TokenList([_to_token(row) for row in self.rows], metadata)


def blank_rows(columns: Mapping[str, Sequence[str]]) -> list[Row]:
    """Numbered rows with `_` outside these columns, of which `form` must be one."""
    rows = [[str(number), *[BLANK] * 9] for number in range(1, len(columns["form"]) + 1)]
    for name, values in columns.items():
        for row, value in zip(rows, values, strict=True):
            row[COLUMNS[name]] = value
    return rows


def _to_token(row: Row) -> Token:
    token = Token(zip(DEFAULT_FIELDS, row, strict=True))
    for name, index in COLUMNS.items():
        if name in DEFAULT_FIELD_PARSERS:
            token[name] = DEFAULT_FIELD_PARSERS[name](row, index)
    return token


def _column_fault(name: str, values: Sequence[str], words: Sequence[str]) -> str | None:
    if not isinstance(values, list | tuple) or not all(isinstance(v, str) for v in values):
        return f"{name} must be a list of strings"
    if len(values) != len(words):
        return f"there are {len(words)} words but {len(values)} values of {name}"
    if len(values) > MAX_SENTENCE_WORDS:
        return f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
    for number, value in enumerate(values, start=1):
        if len(value) > MAX_WORD_CHARACTERS:
            return f"word {number} is over the limit of {MAX_WORD_CHARACTERS:,} characters"
        if not value or _NOT_IN_A_COLUMN.search(value):
            return f"item {number} of {name} is empty, or holds a tab, line break or non-character"
    return None
