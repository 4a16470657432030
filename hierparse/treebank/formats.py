"""Reads input of any supported format, telling CoNLL-U from raw text when asked to."""

import itertools
import re
from collections.abc import Iterable, Iterator

from hierparse import files
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.plain_text import parse_text, parse_tokens
from hierparse.treebank.sentence import Sentence

INPUT_FORMATS = ("conllu", "tokens", "text")

_LINES_TO_INSPECT = 100
_CONLL_NAME = re.compile(r"\.conll[ux]?(\.(gz|xz|bz2))?$", re.IGNORECASE)
# Loose on purpose: broken CoNLL-U must reach the CoNLL-U reader and be refused there.
_CONLL_LINE = re.compile(
    r"#\s*(sent_id|text|global\.columns)\s*="
    r"|\s*\d+([-.]\d+)?(\t[^\t ]+(\t|$)|\t.*\t|\s.*\s_\s+_\s*$)"
)
_JSON_LINE = re.compile(r'\s*\{\s*"(words|sentence)"\s*:')


def read_sentences(
    patterns: Iterable[PathLike],
    input_format: str | None = None,
    language: str = "en",
    on_fault: FaultHandler = stop,
) -> Iterator[Sentence]:
    """Stream the sentences of files, globs and URLs. `language` chooses the raw-text tokeniser."""
    if input_format not in (None, *INPUT_FORMATS):
        raise HierparseError(f"the input format {input_format!r} is not one of {INPUT_FORMATS}")
    ids = itertools.count(1)
    for path in [path for pattern in patterns for path in files.expand(pattern)]:
        source, rest = files.source_name(path), files.read_lines(path)
        start = list(itertools.islice(rest, _LINES_TO_INSPECT))
        lines = itertools.chain(start, rest)
        if input_format == "conllu" or (input_format is None and _is_conll(path, start)):
            yield from parse_conll(lines, source, on_fault)
        elif input_format == "tokens":
            yield from parse_tokens(lines, source, ids, on_fault)
        else:
            if input_format is None:
                _refuse_json_lines(source, start)
            yield from parse_text(lines, source, language, ids, on_fault)


def _refuse_json_lines(source: str, start: list[tuple[int, str]]) -> None:
    for number, line in start:
        if _JSON_LINE.match(line):
            cause = "JSON Lines are for `allennlp predict`; --input-format text reads them as text"
            raise InputError(source, number, cause)


def _is_conll(path: str, start: list[tuple[int, str]]) -> bool:
    return bool(_CONLL_NAME.search(path)) or any(_CONLL_LINE.match(line) for _, line in start)
