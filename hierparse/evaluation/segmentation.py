"""A file's sentences, tokens and words, each numbered through the whole file."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hierparse.errors import HierparseError, InputError
from hierparse.treebank.layout import Row
from hierparse.treebank.sentence import COLUMNS, DEPS, FORM, HEAD, ID, Sentence

# In place of a word's number.
ROOT, NO_WORD = -1, -2


class SpannedToken(NamedTuple):
    form: str
    first_word: int
    is_multiword: bool


class Segmentation:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.words = [word for sentence in sentences for word in sentence.words]
        lengths = np.array([len(sentence) for sentence in sentences], dtype=np.int64)
        self.sentence_starts = (np.cumsum(lengths) - lengths)[lengths > 0]
        self.sentence_of_word = np.repeat(np.arange(len(sentences)), lengths)
        self._multiword_tokens = dict(_multiword_tokens(sentences))
        starts_token = np.ones(len(self.words), dtype=bool)
        for first, (_, size) in self._multiword_tokens.items():
            starts_token[first + 1 : first + size] = False
        self.token_starts = np.flatnonzero(starts_token)

    def __len__(self) -> int:
        return len(self.words)

    def column(self, name: str) -> list[str]:
        index = COLUMNS[name]
        return [word[index] for word in self.words]

    @cached_property
    def tokens(self) -> list[SpannedToken]:
        return [
            SpannedToken(self._multiword_tokens[first][0], first, True)
            if first in self._multiword_tokens
            else SpannedToken(self.words[first][FORM], first, False)
            for first in self.token_starts.tolist()
        ]

    @cached_property
    def heads(self) -> np.ndarray:
        """The number of each word's head: `ROOT`, or `NO_WORD` if HEAD names none."""
        heads = [numbers.get(word[HEAD], NO_WORD) for word, numbers in self._with_numbers()]
        return np.array(heads, dtype=np.int64)

    def enhanced_arcs(self) -> set[tuple[int, int, str]]:
        """The word, head and label of each arc in DEPS, other than those of empty nodes."""
        return {
            (numbers[word[ID]], numbers[head], label)
            for word, numbers in self._with_numbers()
            for head, _, label in (arc.partition(":") for arc in word[DEPS].split("|"))
            if head in numbers
        }

    def _with_numbers(self) -> Iterator[tuple[Row, dict[str, int]]]:
        """Each word, with the numbers in the file that its sentence's ids stand for."""
        words_before = 0
        for sentence in self.sentences:
            numbers = {word[ID]: n for n, word in enumerate(sentence.words, words_before)}
            numbers["0"] = ROOT
            yield from ((word, numbers) for word in sentence.words)
            words_before += len(sentence)

    @cached_property
    def token_of_word(self) -> np.ndarray:
        return np.searchsorted(self.token_starts, np.arange(len(self)), side="right") - 1

    @cached_property
    def spellings(self) -> list[str]:
        """The characters of each token, without white space.

        They are decomposed, so that a file in NFC has the same text as one in any other form.
        """
        spellings = ["".join(unicodedata.normalize("NFD", t.form).split()) for t in self.tokens]
        if "" in spellings:
            raise self.error("the form is only white space", spellings.index(""))
        return spellings

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each token begins among the characters, and then where the last one ends."""
        return np.cumsum([0, *map(len, self.spellings)])

    def token_at(self, offset: int) -> int:
        return int(np.searchsorted(self.offsets, offset, side="right")) - 1

    def error(self, cause: str, token: int) -> InputError:
        _, word, is_multiword = self.tokens[token]
        number = self.sentence_of_word[word]
        sentence = self.sentences[number]
        line = sentence.line_of(word - int(np.searchsorted(self.sentence_of_word, number)))
        range_lines = int(is_multiword and sentence.row_per_line)
        return InputError(sentence.source, line - range_lines, cause)


def require_same_text(gold: Segmentation, predicted: Segmentation) -> None:
    texts = ["".join(file.spellings) for file in (gold, predicted)]
    if texts[0] != texts[1]:
        offset = len(os.path.commonprefix(texts))
        here, there = _describe(predicted, "predicted", offset), _describe(gold, "gold", offset)
        advice = "The files may be tokenised differently, but must have the same characters."
        raise HierparseError(f"the texts differ. {here}, but {there}. {advice}")


def _describe(file: Segmentation, side: str, offset: int) -> str:
    if not file.tokens:
        return f"the {side} file ends before its first word"
    token = file.token_at(offset)
    if token == len(file.tokens):
        return str(file.error(f"the {side} file ends after this token", token - 1))
    kind = "token" if file.tokens[token].is_multiword else "word"
    # The code point tells apart what looks alike, or cannot be seen.
    character = file.spellings[token][offset - file.offsets[token]]
    cause = f"the {kind} is {file.tokens[token].form[:40]!r} (with U+{ord(character):04X})"
    return str(file.error(cause, token))


def _multiword_tokens(sentences: Sequence[Sentence]) -> Iterator[tuple[int, tuple[str, int]]]:
    """The first word of each, with its form and its number of words."""
    words_before = 0
    for sentence in sentences:
        for row in sentence.rows:
            if row[ID].isdigit():
                words_before += 1
            elif "-" in row[ID]:
                first, last = map(int, row[ID].split("-"))
                yield words_before, (row[FORM], last - first + 1)
