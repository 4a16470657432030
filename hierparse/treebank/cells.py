"""A sentence's columns as one flat list, so that filling them makes no object for each word."""

import itertools
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from hierparse.treebank.layout import BLANK, STANDARD, Row

WIDTH = len(STANDARD.names)


class Cells(NamedTuple):
    """words: the ten cells of one word after another.
    others: the rows of multiword tokens and empty nodes, each with its position among all rows.
    """

    words: list[str]
    others: Sequence[tuple[int, Row]] = ()

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Cells":
        if "".join(map(itemgetter(0), rows)).isdigit():
            return cls(list(itertools.chain.from_iterable(rows)))
        is_word = list(map(str.isdigit, map(itemgetter(0), rows)))
        words = itertools.chain.from_iterable(itertools.compress(rows, is_word))
        others = itertools.filterfalse(is_word.__getitem__, range(len(rows)))
        return cls(list(words), [(position, rows[position].copy()) for position in others])

    @classmethod
    def blank(cls, words: int) -> "Cells":
        cells = [BLANK] * (WIDTH * words)
        cells[::WIDTH] = map(str, range(1, words + 1))
        return cls(cells)

    def column(self, index: int) -> list[str]:
        return self.words[index::WIDTH]

    def with_columns(self, columns: Mapping[int, Sequence[str]]) -> "Cells":
        words = self.words.copy()
        for index, values in columns.items():
            words[index::WIDTH] = values
        return Cells(words, self.others)

    def rows(self) -> list[Row]:
        rows = [self.words[start : start + WIDTH] for start in range(0, len(self.words), WIDTH)]
        for position, row in self.others:
            rows.insert(position, row.copy())
        return rows

    def lines(self) -> list[str]:
        # `zip` takes ten cells at a time from the one iterator.
        lines = list(map("\t".join, zip(*[iter(self.words)] * WIDTH, strict=True)))
        for position, row in self.others:
            lines.insert(position, "\t".join(row))
        return lines
