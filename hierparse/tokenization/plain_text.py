"""Splits a text in the caller's thread: by spaCy's rules for a language, or as one sentence."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from hierparse.errors import FaultHandler, stop
from hierparse.files import NumberedLines
from hierparse.tokenization.contract import Tokenizer
from hierparse.tokenization.rules import guarded_rules
from hierparse.tokenization.sentence_ends import THRESHOLD
from hierparse.tokenization.splitting import in_this_thread, raw_passages, split_passages
from hierparse.treebank.sentence import Sentence


class Tokenized(NamedTuple):
    start: int  # in the text that was split
    text: str
    words: list[str]
    space_after: list[bool]


def parse_text(
    lines: NumberedLines,
    source: str,
    language: str,
    ids: Iterator[int] | None = None,
    on_fault: FaultHandler = stop,
) -> Iterator[Sentence]:
    """Split running text. A blank line ends a sentence; a single line break is a space."""
    passages = raw_passages(lines, source, ids, on_fault)
    return split_passages(passages, in_this_thread(lambda: guarded_rules(language)))


def tokenize_sentence(text: str, language: str, source: str, line: int) -> Sentence:
    """Split one sentence into words."""
    return one_sentence(text, guarded_rules(language), source, line)


def one_sentence(
    text: str, tokenizer: Tokenizer, source: str, line: int, offsets: bool = False
) -> Sentence:
    """The whole text as a sentence, whatever stops and line breaks it has."""
    ids = itertools.count(line)
    passages = raw_passages([(line, text)], source, ids, offsets=offsets, line_is_sentence=True)
    sentences = list(split_passages(passages, in_this_thread(lambda: tokenizer)))
    empty = Sentence.from_words([], None, [f"# sent_id = {line}", "# text = "], source, line)
    return sentences[0] if sentences else empty


def split_sentences(text: str, language: str) -> list[Tokenized]:
    """The sentences of a text that is not normalised first."""
    return _split(text, language, THRESHOLD)


def split_words(text: str, language: str) -> Tokenized:
    sentences = _split(text, language, threshold=1.0)
    return sentences[0] if sentences else Tokenized(0, "", [], [])


def _split(text: str, language: str, threshold: float) -> list[Tokenized]:
    spaced = "".join(" " if character.isspace() else character for character in text) + " "
    (tokens,) = guarded_rules(language).tokenize([spaced[:-1]])
    sentences: list[Tokenized] = []
    first = 0
    for last, token in enumerate(tokens):
        if token.sentence_end > threshold or last == len(tokens) - 1:
            words: list[str] = []
            space_after: list[bool] = []
            for start, end, _, parts in tokens[first : last + 1]:
                words += parts or [text[start:end]]
                space_after += [*[False] * (len(parts) - 1), spaced[end] == " "]
            start, first = tokens[first].start, last + 1
            sentences.append(Tokenized(start, text[start : token.end], words, space_after))
    return sentences
