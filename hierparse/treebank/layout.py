"""A sentence's columns: which ones a file has, and how their cells are held."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from conllu.parser import DEFAULT_FIELDS

Row = Sequence[str]

BLANK = "_"

_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_OLD_NAMES = {"upostag": "upos", "xpostag": "xpos"}


@dataclass(frozen=True)
class Layout:
    """CoNLL-U Plus names its columns in `# global.columns`. `names` are as the file spells them."""

    names: tuple[str, ...]

    @classmethod
    def declared_by(cls, comment: str) -> "Layout | None":
        header = _HEADER.match(comment)
        return cls(tuple(header[1].split())) if header else None

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(_OLD_NAMES.get(name.lower(), name.lower()) for name in self.names)

    @cached_property
    def is_standard(self) -> bool:
        return self.keys == DEFAULT_FIELDS

    @cached_property
    def extra_keys(self) -> tuple[str, ...]:
        """The columns that CoNLL-U does not have."""
        return tuple(key for key in self.keys if key not in DEFAULT_FIELDS)

    @property
    def header(self) -> str:
        return f"# global.columns = {' '.join(self.names)}"

    def fault(self) -> str | None:
        if repeated := [key for key in self.keys if self.keys.count(key) > 1]:
            return f"global.columns names {repeated[0].upper()} twice"
        if not {"id", "form"} <= set(self.keys):
            return "global.columns must name ID and FORM, with spaces between the names"
        return None

    def split(self, cells: Row) -> tuple[Row, Row]:
        """A line's cells as a standard row, blank where the file has no column, and the rest."""
        by_key = dict(zip(self.keys, cells, strict=True))
        row = [by_key.get(key, BLANK) for key in DEFAULT_FIELDS]
        return row, [by_key[key] for key in self.extra_keys]

    def join(self, row: Row, extra: Row) -> Row:
        by_key = dict(zip([*DEFAULT_FIELDS, *self.extra_keys], [*row, *extra], strict=True))
        return [by_key[key] for key in self.keys]

    def including(self, keys: Iterable[str]) -> "Layout":
        """This layout, with the columns that it lacks added at its end."""
        missing = [key.upper() for key in dict.fromkeys(keys) if key not in self.keys]
        return Layout((*self.names, *missing)) if missing else self

    def restate(self, comments: Sequence[str]) -> list[str]:
        """The comments, with this layout's header in the place of another's."""
        return [c if Layout.declared_by(c) in (None, self) else self.header for c in comments]


STANDARD = Layout(tuple(key.upper() for key in DEFAULT_FIELDS))

WIDTH = len(STANDARD.names)


class Cells(NamedTuple):
    """A sentence's cells in one flat list, so that filling a column makes no object per word.

    words: the ten cells of one word after another.
    others: the rows of multiword tokens and empty nodes, each with its position among all rows.
    """

    words: list[str]
    others: tuple[tuple[int, Row], ...] = ()

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Cells":
        if "".join(map(itemgetter(0), rows)).isdigit():
            return cls(list(itertools.chain.from_iterable(rows)))
        is_word = list(map(str.isdigit, map(itemgetter(0), rows)))
        words = itertools.chain.from_iterable(itertools.compress(rows, is_word))
        others = itertools.filterfalse(is_word.__getitem__, range(len(rows)))
        return cls(list(words), tuple((position, tuple(rows[position])) for position in others))

    @classmethod
    def blank(cls, columns: Mapping[int, Sequence[str]]) -> "Cells":
        """Numbered words with `_` outside these columns."""
        words = max(map(len, columns.values()))
        cells = [BLANK] * (WIDTH * words)
        cells[::WIDTH] = map(str, range(1, words + 1))
        return cls(cells).with_columns(columns)

    def column(self, index: int) -> list[str]:
        return self.words[index::WIDTH]

    def with_columns(self, columns: Mapping[int, Sequence[str]]) -> "Cells":
        words = self.words.copy()
        for index, values in columns.items():
            words[index::WIDTH] = values
        return Cells(words, self.others)

    def word_rows(self) -> list[Row]:
        # `zip` takes ten cells at a time from the one iterator.
        return list(zip(*[iter(self.words)] * WIDTH, strict=True))

    def rows(self) -> list[Row]:
        rows = self.word_rows()
        for position, row in self.others:
            rows.insert(position, row)
        return rows
