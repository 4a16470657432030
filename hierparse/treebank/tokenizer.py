"""Sentences and words by spaCy's rules, which need no trained model."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from hierparse.errors import HierparseError
from hierparse.treebank import english

# spaCy remembers every word that it has seen, so a pipeline is replaced after this many.
_MAX_STRINGS = 100_000

_pipelines: dict[str, Any] = {}


class Tokenized(NamedTuple):
    start: int  # in the text that was split
    text: str
    words: list[str]
    space_after: list[bool]


def split_sentences(text: str, language: str) -> list[Tokenized]:
    return [_tokenized(span, language) for span in _pipeline(language)(text).sents]


def split_words(text: str, language: str) -> Tokenized:
    return _tokenized(_pipeline(language).make_doc(text)[:], language)


@contextmanager
def keeping_torch_out() -> Iterator[None]:
    """spaCy imports torch if it can, which takes seconds. For a process that will need none."""
    is_ours = "torch" not in sys.modules
    if is_ours:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if is_ours:
            del sys.modules["torch"]


def _tokenized(span: Any, language: str) -> Tokenized:
    start, text = span.start_char, span.text
    inside: set[int] = set()
    if language == "en":
        for match in english.UNBROKEN.finditer(text):
            inside.update(range(start + match.start() + 1, start + match.end()))
    words: list[str] = []
    space_after: list[bool] = []
    last = len(span.doc) - 1
    for token in span:
        before = ""
        if token.idx in inside:
            before = words.pop()
            space_after.pop()
        words.append(before + token.text)
        space_after.append(bool(token.whitespace_) or token.i == last)
    return Tokenized(start, text, words, space_after)


def _pipeline(language: str) -> Any:
    if language not in _pipelines or len(_pipelines[language].vocab.strings) > _MAX_STRINGS:
        _pipelines[language] = _new_pipeline(language)
    return _pipelines[language]


def _new_pipeline(language: str) -> Any:
    try:
        import spacy  # slow to import
    except ImportError as error:
        raise HierparseError("raw text needs spaCy: run `pip install spacy`") from error
    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        raise HierparseError(f"spaCy cannot tokenise the language {language!r}: {error}") from error
    pipeline.add_pipe("sentencizer")
    pipeline.max_length *= 4  # the limit on a line applies first
    return pipeline
