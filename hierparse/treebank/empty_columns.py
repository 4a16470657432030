"""Tells a file without XPOS or FEATS from words whose right value is `_`."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hierparse.treebank.sentence import BLANK, Sentence

_SENTENCES_TO_INSPECT = 1_000


def with_empty_columns_noted(file: Iterable[Sentence]) -> Iterator[Sentence]:
    """A column that is `_` throughout the start of a file is unannotated wherever it is `_`."""
    sentences = iter(file)
    start = list(itertools.islice(sentences, _SENTENCES_TO_INSPECT))
    empty = [column for column in ("xpos", "feats") if all(_lacks(s, column) for s in start)]
    for sentence in itertools.chain(start, sentences):
        lacking = tuple(column for column in empty if _lacks(sentence, column))
        yield replace(sentence, unannotated=lacking) if lacking else sentence


def _lacks(sentence: Sentence, column: str) -> bool:
    return set(sentence.column(column)) <= {BLANK}
