"""Reads input of any supported format, telling CoNLL-U from raw text when asked to."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from hierparse import files
from hierparse.errors import FaultHandler, HierparseError, InputError
from hierparse.files import PathLike
from hierparse.tokenization.language_choice import LanguageChoice
from hierparse.tokenization.splitting import Unsplit, raw_passages
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.token_lines import parse_tokens

INPUT_FORMATS = ("conllu", "tokens", "text", "sentences")

_LINES_TO_INSPECT, _CHARACTERS_TO_INSPECT = 100, 1_000_000
_CONLL_NAME = re.compile(r"\.(conll(u|x|up)?|cupt)(\.(gz|xz|bz2))?$", re.IGNORECASE)
_ID = r"\s*\d+([-.]\d+)?"
# Loose on purpose: broken CoNLL-U must reach the CoNLL-U reader and be refused there.
_CONLL_LINE = re.compile(
    r"#\s*(sent_id|text|global\.columns)\s*="
    rf"|{_ID}\t(.*\t)?_(\t|$)"
    r"|1\t([^\t]+\t){5}\d+\t[^\t\d]"
)
_ROW_WITH_SPACES = re.compile(rf"{_ID}(\s+\S+){{6,}}\s+_\s+_\s*$")
# A word may have a space in it, but hardly two, nor a stop after it.
_ROW_OF_TEXT = re.compile(rf"{_ID}\t(\S+ \S+ \S[^\t]*|\S+ [^\W\d_]+[.!?])\s*$")
_ROW = re.compile(rf"{_ID}\t")
_ROW_OF_ONE_WORD = re.compile(rf"{_ID}\t[^\t ]+(\t|\s*$)")
_JSON_OBJECT = re.compile(r'\s*\{\s*"([^"\\]|\\.)*"\s*:')


class Progress(NamedTuple):
    """How much of an input is done. Raw text goes by its characters other than white space."""

    sentences: int = 0
    characters: int = 0


def read_file(
    path: PathLike,
    input_format: str | None,
    on_fault: FaultHandler,
    offsets: bool,
    ids: Iterator[int],
    done: Progress,
    choice: LanguageChoice,
) -> Iterator[Unsplit]:
    """What follows the part that is `done`. `ids` numbers the sentences from the file's first."""
    if input_format not in (None, *INPUT_FORMATS):
        raise HierparseError(f"the input format {input_format!r} is not one of {INPUT_FORMATS}")
    source = files.source_name(path)
    rest = files.read_lines(path, keep_marks=offsets, keep_endings=offsets)
    start = _start_of(rest)
    lines: files.NumberedLines = itertools.chain(start, rest)
    input_format = input_format or _detect(source, list(_bare(start)))
    if input_format == "conllu":
        sentences = parse_conll(_bare(lines) if offsets else lines, source, on_fault)
    elif input_format == "tokens":
        sentences = parse_tokens(lines, source, ids, on_fault, offsets)
    else:
        ids, by_line = itertools.islice(ids, done.sentences, None), input_format == "sentences"
        return raw_passages(lines, source, ids, on_fault, offsets, by_line, done.characters, choice)
    return itertools.islice(choice.mark_all(sentences, source), done.sentences, None)


def _start_of(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    start, size = [], 0
    for numbered in itertools.islice(lines, _LINES_TO_INSPECT):
        start.append(numbered)
        if (size := size + len(numbered[1])) > _CHARACTERS_TO_INSPECT:
            break
    return start


def _bare(lines: files.NumberedLines) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n").removeprefix("\ufeff")) for number, line in lines)


def _detect(source: str, start: list[tuple[int, str]]) -> str:
    filled = {number: line for number, line in start if line.strip()}
    if _CONLL_NAME.search(source) or any(map(_CONLL_LINE.match, filled.values())):
        return "conllu"
    # Text can have blanks to fill in too, but does not start with them.
    rows = [line for line in filled.values() if not line.startswith("#")]
    if rows and _ROW_WITH_SPACES.match(rows[0]):
        return "conllu"
    if _are_numbered_words(rows):
        return "conllu"
    if filled and _JSON_OBJECT.match(filled[min(filled)]):
        cause = "JSON Lines are for `allennlp predict`; --input-format text reads them as text"
        raise InputError(source, min(filled), cause)
    return "text"


def _are_numbered_words(lines: list[str]) -> bool:
    """Rows that count from 1, unlike a table within text or a list of numbered sentences."""
    if not lines or not lines[0].lstrip().startswith(("1\t", "1-")):
        return False
    if any(map(_ROW_OF_TEXT.match, lines)):
        return False
    one_word_rows = sum(_ROW_OF_ONE_WORD.match(line) is not None for line in lines)
    return all(map(_ROW.match, lines)) and 2 * one_word_rows > len(lines)
