"""Unannotated text: a tokenised sentence a line, or running text."""

import dataclasses
import itertools
import re
import unicodedata
from collections.abc import Iterator

from hierparse import files
from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files import NumberedLines, PathLike
from hierparse.treebank import english
from hierparse.treebank.sentence import BLANK, Sentence, blank_rows
from hierparse.treebank.tokenizer import Tokenized, split_sentences, split_words

# A longer paragraph is split as it is read, so that memory stays bounded.
_BUFFER_CHARACTERS = 50_000

_TOKEN = re.compile(r"[^ \t]+")


def split_tokens(line: str) -> list[str]:
    """Split at spaces and tabs only: a no-break space belongs to its word."""
    return [] if line.isspace() else _TOKEN.findall(line)


def read_token_lines(pattern: PathLike) -> Iterator[list[str]]:
    """The words of each line of a corpus, which has no limit on sentences."""
    for path in files.expand(pattern):
        yield from filter(None, (split_tokens(line) for _, line in files.read_lines(path)))


def parse_tokens(
    lines: NumberedLines,
    source: str,
    ids: Iterator[int] | None = None,
    on_fault: FaultHandler = stop,
) -> Iterator[Sentence]:
    """One sentence for each line that is not blank. `ids` numbers the sentences."""
    ids = ids or itertools.count(1)
    for number, line in lines:
        if words := split_tokens(unicodedata.normalize("NFC", line)):
            found = Tokenized(0, " ".join(words), words, [True] * len(words))
            yield _to_sentence(found, None, next(ids), source, number, on_fault)


def parse_text(
    lines: NumberedLines,
    source: str,
    language: str,
    ids: Iterator[int] | None = None,
    on_fault: FaultHandler = stop,
) -> Iterator[Sentence]:
    """Split running text. A blank line ends a sentence; a single line break is a space."""
    ids = ids or itertools.count(1)
    buffer = ""
    starts: list[tuple[int, int]] = []  # where each line begins in the buffer, and its number
    for number, line in itertools.chain(lines, [(0, "")]):
        if line := _normalise(line):
            starts.append((len(buffer), number))
            buffer += line + " "
        if not buffer or (line and len(buffer) < _BUFFER_CHARACTERS):
            continue
        spans = split_sentences(buffer, language)
        # In mid-paragraph the last sentence may go on, so it waits for the next line.
        finished = spans[:-1] if line and len(spans) > 1 else spans
        for span in finished:
            first_line = _line_at(starts, span.start)
            yield _to_sentence(span, language, next(ids), source, first_line, on_fault)
        kept = spans[-1].start if len(finished) < len(spans) else len(buffer)
        buffer = buffer[kept:]
        later = [(start - kept, number) for start, number in starts if start > kept]
        starts = [(0, _line_at(starts, kept)), *later] if buffer else []


def tokenize_sentence(text: str, language: str, source: str, line: int) -> Sentence:
    """Split one sentence into words."""
    return _to_sentence(split_words(_normalise(text), language), language, line, source, line)


def _normalise(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _line_at(starts: list[tuple[int, int]], character: int) -> int:
    return next(number for start, number in reversed(starts) if start <= character)


def _to_sentence(
    found: Tokenized,
    language: str | None,
    sentence_id: int,
    source: str,
    line: int,
    on_fault: FaultHandler = stop,
) -> Sentence:
    comments = [f"# sent_id = {sentence_id}", f"# text = {found.text}"]
    columns = {"misc": [BLANK if is_spaced else "SpaceAfter=No" for is_spaced in found.space_after]}
    try:
        sentence = Sentence.from_words(found.words, columns, comments, source, line)
    except InputError as fault:
        on_fault(fault)
        rows = blank_rows({"form": found.words, **columns})
        return Sentence.unread([*comments, *map("\t".join, rows)])
    if language != "en":
        return sentence
    return dataclasses.replace(sentence, rows=english.with_contractions(sentence.rows))
