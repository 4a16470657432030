"""Unannotated text: a tokenised sentence a line, or running text."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from hierparse.errors import HierparseError
from hierparse.treebank import files
from hierparse.treebank.files import NumberedLines, PathLike
from hierparse.treebank.sentence import BLANK, Sentence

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
    lines: NumberedLines, source: str, ids: Iterator[int] | None = None
) -> Iterator[Sentence]:
    """One sentence for each line that is not blank. `ids` numbers the sentences."""
    ids = ids or itertools.count(1)
    for number, line in lines:
        if words := split_tokens(unicodedata.normalize("NFC", line)):
            comments = [f"# sent_id = {next(ids)}", f"# text = {' '.join(words)}"]
            yield Sentence.from_words(words, None, comments, source, number)


def parse_text(
    lines: NumberedLines, source: str, language: str, ids: Iterator[int] | None = None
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
        spans = list(_pipeline(language)(buffer).sents)
        # In mid-paragraph the last sentence may go on, so it waits for the next line.
        finished = spans[:-1] if line and len(spans) > 1 else spans
        for span in finished:
            yield _to_sentence(span, next(ids), source, _line_at(starts, span.start_char))
        kept = spans[-1].start_char if len(finished) < len(spans) else len(buffer)
        buffer = buffer[kept:]
        later = [(start - kept, number) for start, number in starts if start > kept]
        starts = [(0, _line_at(starts, kept)), *later] if buffer else []


def tokenize_sentence(text: str, language: str, source: str, line: int) -> Sentence:
    """Split one sentence into words."""
    return _to_sentence(_pipeline(language).make_doc(_normalise(text))[:], line, source, line)


def _normalise(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _line_at(starts: list[tuple[int, int]], character: int) -> int:
    return next(number for start, number in reversed(starts) if start <= character)


def _to_sentence(span: Any, sentence_id: int, source: str, line: int) -> Sentence:
    last = len(span.doc) - 1
    misc = [BLANK if token.whitespace_ or token.i == last else "SpaceAfter=No" for token in span]
    comments = [f"# sent_id = {sentence_id}", f"# text = {span.text}"]
    words = [token.text for token in span]
    return Sentence.from_words(words, {"misc": misc}, comments, source, line)


@cache
def _pipeline(language: str) -> Any:
    import spacy  # slow to import

    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        raise HierparseError(f"spaCy cannot tokenise the language {language!r}: {error}") from error
    pipeline.add_pipe("sentencizer")
    pipeline.max_length *= 4  # the limit on a line applies first
    return pipeline
