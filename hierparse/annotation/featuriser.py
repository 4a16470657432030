"""From words to arrays, once for each distinct word, for archives and exports alike."""

import itertools
import re
import string
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from hierparse.annotation.bilm_lexicon import BilmLexicon
from hierparse.files.vectors import look_up
from hierparse.migrations import LONG_MARKS
from hierparse.text.typography import plain_entries
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence

Value = TypeVar("Value", bound=Hashable)

# The position of padding. It picks the row that `with_padding` adds to an array.
PADDING = -1

# Embedders that bring their own dictionary see this many characters of a word.
MAX_SPELLING = 64


class _Shapes(dict[int, str]):
    """A table for `str.translate`, in which a capital is X, another letter x, and a digit d."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kinds = {"X": character.isupper(), "x": character.isalpha(), "d": character.isdigit()}
        return self.setdefault(code, next(filter(kinds.get, kinds), character))


_SHAPES, _LONG_RUN, _SHAPE_LENGTH = _Shapes(), re.compile(r"(.)\1\1+"), 6


class WordTypes(Generic[Value]):
    """The distinct `values` of some sentences' words, and the `rows` of the words among them."""

    def __init__(self, sentences: Sequence[Sequence[Value]]) -> None:
        words = list(itertools.chain.from_iterable(sentences))
        self.values = list(dict.fromkeys(words))
        row_of = dict(zip(self.values, itertools.count()))
        self.lengths = np.array(list(map(len, sentences)), dtype=np.int32)
        self.rows = np.fromiter(map(row_of.__getitem__, words), np.int64, len(words))
        self._starts = self.lengths.cumsum() - self.lengths

    def positions(self, batch: Sequence[int] | slice = slice(None)) -> np.ndarray:
        """(sentences, words): the index into `values` of each word of these sentences."""
        lengths = self.lengths[batch]
        steps = np.arange(lengths.max())
        is_word = steps < lengths[:, None]
        positions = np.full(is_word.shape, PADDING, dtype=np.int64)
        positions[is_word] = self.rows[(self._starts[batch][:, None] + steps)[is_word]]
        return positions


def input_column(sentence: Sentence, column: str) -> list[str]:
    """A column as models read it, in which words are whole and in their usual spelling."""
    if column == "language":
        return [sentence.language] * len(sentence)
    if column != "form":
        return sentence.column(column)
    return list(sentence.usual_forms) or whole_forms(sentence)


def whole_forms(sentence: Sentence) -> list[str]:
    """The forms, less the hyphens of words that were broken across a line."""
    forms = sentence.column("form")
    if not sentence.spellings:
        return forms
    return [sentence.spellings.get(place, form) for place, form in enumerate(forms)]


def with_padding(by_type: np.ndarray) -> np.ndarray:
    return np.concatenate([by_type, np.zeros((1, *by_type.shape[1:]), by_type.dtype)])


def distinct_rows(characters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Splits (..., characters) into its distinct rows, and each word's index among them."""
    rows = np.ascontiguousarray(characters.reshape(-1, characters.shape[-1]))
    # Comparing rows as raw bytes is many times faster than `unique` along an axis.
    keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], inverse.reshape(characters.shape[:-1])


def length_bands(lengths: np.ndarray, step: int) -> list[np.ndarray]:
    """The positions of words, grouped by their length in steps, to spend little on padding."""
    bands = (lengths - 1) // step
    return [np.flatnonzero(bands == band) for band in np.unique(bands)]


def word_ids(
    words: Iterable[str], ids: Mapping[str, int], unknown: int, lowercase: bool = False
) -> np.ndarray:
    """(words,)"""
    keys = map(str.lower, words) if lowercase else words
    return np.fromiter(map(ids.get, keys, itertools.repeat(unknown)), np.int64)


def vector_ids(words: Iterable[str], rows: Mapping[str, int]) -> np.ndarray:
    """(words,): each word's row in a table of pretrained vectors, or 0 if it has none."""
    return np.array([look_up(word[:MAX_SPELLING], rows) or 0 for word in words], dtype=np.int64)


def character_ids(
    words: Sequence[str], ids: Mapping[str, int], unknown: int, max_characters: int
) -> np.ndarray:
    """(words, characters), padded with 0."""
    spellings = [
        [word] if word in LONG_MARKS and word in ids else shorten(word, max_characters)
        for word in words
    ]
    return _as_rows(word_ids(itertools.chain.from_iterable(spellings), ids, unknown), spellings)


def affixes(word: str) -> list[str]:
    """Its last one to five letters, its first one to three, and its shape, each behind a mark."""
    low = word.lower()
    shape = _LONG_RUN.sub(r"\1\1", word[:MAX_SPELLING].translate(_SHAPES))[:_SHAPE_LENGTH]
    endings = "1" + low[-1:], "2" + low[-2:], "3" + low[-3:], "4" + low[-4:], "5" + low[-5:]
    return [*endings, "a" + low[:1], "b" + low[:2], "c" + low[:3], "=" + shape]


def affix_ids(words: Sequence[str], ids: Mapping[str, int]) -> np.ndarray:
    """(words, affixes), with 0 for an unknown one."""
    found = word_ids(itertools.chain.from_iterable(map(affixes, words)), ids, unknown=0)
    return found.reshape(len(words), -1)


def code_points(words: Sequence[str]) -> np.ndarray:
    """(words, characters), padded with 0."""
    spellings = [word[:MAX_SPELLING] for word in words]
    return _as_rows(np.fromiter(map(ord, "".join(spellings)), np.int64), spellings)


def shorten(word: str, max_characters: int) -> str:
    """A longer word loses its middle, which keeps its prefix and its suffix."""
    half = max_characters // 2
    return word if len(word) <= max_characters else word[:half] + word[-half:]


def _as_rows(joined: np.ndarray, spellings: Sequence[Sequence[str]]) -> np.ndarray:
    lengths = np.fromiter(map(len, spellings), np.int64)
    rows = np.zeros((len(lengths), lengths.max(initial=1)), dtype=np.int64)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = joined
    return rows


def require_tags(sentences: Iterable[Sentence], column: str) -> None:
    for sentence in sentences:
        if set(sentence.column(column)) == {BLANK}:
            raise sentence.error(
                f"this model takes {column.upper()} tags as input, and the sentence has none; "
                "tag it first, as in `hierparse parse -m TAGGER -m PARSER`"
            )


@dataclass(frozen=True)
class TableInput:
    """An export's indexer. Its ids count `entries`.

    kind: `ids`, `characters`, `affixes` or `vectors`.
    """

    name: str
    kind: str
    column: str
    entries: Sequence[str]
    unknown: int
    lowercase: bool = False
    max_characters: int = 0

    @cached_property
    def _ids(self) -> Mapping[str, int]:
        entries = plain_entries(self.entries) if self.column == "form" else self.entries
        return {entry: index for index, entry in enumerate(entries)}

    def arrays(self, values: Sequence[str]) -> dict[str, np.ndarray]:
        if self.kind == "ids":
            return {self.name: word_ids(values, self._ids, self.unknown, self.lowercase)}
        if self.kind == "affixes":
            return {self.name: affix_ids(values, self._ids)}
        if self.kind == "vectors":
            return {self.name: vector_ids(values, self._ids)}
        rows = character_ids(values, self._ids, self.unknown, self.max_characters)
        lengths = np.count_nonzero(rows, axis=1).astype(np.int32)
        return {self.name: np.ascontiguousarray(rows.T), f"{self.name}.lengths": lengths}


@dataclass(frozen=True)
class ElmoInput:
    """`widest_filter` is 0 for a biLM that reads no characters."""

    name: str
    lexicon: dict[str, Any]
    max_characters: int
    widest_filter: int
    reads_words: bool
    kind: str = "elmo"
    column: str = "form"

    @property
    def entries(self) -> Sequence[str]:
        """Words that it knows. A biLM over bytes lists none, and gets single letters."""
        return [*self.lexicon["words"], *self.lexicon["characters"], *string.ascii_letters]

    def arrays(self, values: Sequence[str]) -> dict[str, np.ndarray]:
        lexicon, words = BilmLexicon(**self.lexicon), [word[:MAX_SPELLING] for word in values]
        ids, characters = np.zeros(len(words), np.int64), np.zeros((len(words), 1), np.int64)
        if self.reads_words:
            ids = lexicon.word_ids(words, self.max_characters)
        if self.widest_filter:
            characters = lexicon.character_ids(words, self.max_characters)
            # Windows of pure padding agree, so one stands for all.
            characters = characters[:, : lexicon.lengths(characters).max() + self.widest_filter]
        return {self.name: ids, f"{self.name}.characters": characters}


@dataclass(frozen=True)
class TransformerInput:
    """`graph` is the name of the encoder, which gives this input of `context` for sentences."""

    name: str
    graph: str
    settings: dict[str, Any]
    kind: str = "transformer"
    column: str = "form"

    @property
    def entries(self) -> Sequence[str]:
        return string.ascii_letters

    def arrays(self, values: Sequence[str]) -> dict[str, np.ndarray]:
        return {}


AnyInput = TableInput | ElmoInput | TransformerInput


def input_from_settings(settings: Mapping[str, Any]) -> AnyInput:
    kinds: dict[str, type[AnyInput]] = {"elmo": ElmoInput, "transformer": TransformerInput}
    return kinds.get(settings["kind"], TableInput)(**settings)


def needed_tags(inputs: Sequence[AnyInput]) -> list[str]:
    """The columns that a model reads, and in which every training word had a tag."""
    return [i.column for i in inputs if i.column in TAG_COLUMNS and BLANK not in i.entries]
