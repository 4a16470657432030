"""The formats that UDPipe has besides CoNLL-U, and its record of exact spacing."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hierparse.files import NumberedLines
from hierparse.treebank.documents import opens_paragraph
from hierparse.treebank.layout import Cells
from hierparse.treebank.remarks import with_attribute
from hierparse.treebank.running_text import tokens_of
from hierparse.treebank.sentence import FORM, ID, MISC, Sentence
from hierparse.treebank.token_lines import split_tokens

_SPACE_IN_WORD = "\xa0"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_TO_ESCAPE, _ESCAPED = re.compile(r"[\s|\\\ufeff]"), re.compile(r"\\[strnp\\]|\\u[0-9A-F]{4}")


def read_horizontal(lines: NumberedLines, source: str) -> Iterator[Sentence]:
    split = ((number, split_tokens(line)) for number, line in lines)
    spaced = ((n, [w.replace(_SPACE_IN_WORD, " ") for w in words]) for n, words in split if words)
    return with_paragraphs(_numbered(spaced, source))


def with_paragraphs(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Each sentence was a line, and one that follows a blank line opens a paragraph."""
    last_line = None
    for sentence in sentences:
        opens, last_line = last_line and sentence.line > last_line + 1, sentence.line
        yield replace(sentence, comments=["# newpar", *sentence.comments]) if opens else sentence


def read_vertical(lines: NumberedLines, source: str) -> Iterator[Sentence]:
    runs = itertools.groupby(lines, lambda numbered: bool(numbered[1].strip()))
    blocks = (list(run) for is_filled, run in runs if is_filled)
    words = ((b[0][0], [line.partition("\t")[0].strip() for _, line in b]) for b in blocks)
    return _numbered(words, source)


def write_horizontal(sentences: Iterable[Sentence], paragraphs: bool) -> Iterator[str]:
    for gap, sentence in _with_gaps(sentences, paragraphs):
        forms = (form.replace(" ", _SPACE_IN_WORD) for form in sentence.column("form"))
        yield gap + " ".join(forms) + "\n"


def write_vertical(sentences: Iterable[Sentence], paragraphs: bool) -> Iterator[str]:
    for gap, sentence in _with_gaps(sentences, paragraphs):
        yield gap + "\n".join(sentence.column("form")) + "\n\n"


def write_plain_text(sentences: Iterable[Sentence], normalized: bool) -> Iterator[str]:
    """Writes the tokens as they were spaced, or if `normalized`, a sentence a line."""
    usual_space = ""  # it is held back, so that none ends the text
    for gap, sentence in _with_gaps(sentences, normalized):
        parts = [gap]
        for token in tokens_of(sentence):
            misc = dict(attribute.partition("=")[::2] for attribute in token[MISC].split("|"))
            exact = {} if normalized else {key: _unescaped(value) for key, value in misc.items()}
            form = exact.get("SpacesInToken", token[FORM])
            parts += [
                usual_space,
                exact.get("SpacesBefore", ""),
                form,
                exact.get("SpacesAfter", ""),
            ]
            usual_space = "" if "SpacesAfter" in exact or misc.get("SpaceAfter") == "No" else " "
        if normalized:
            usual_space = ""
        yield "".join(parts) + "\n" * normalized


def with_exact_spaces(sentences: Iterable[Sentence], text: str) -> Iterator[Sentence]:
    """Puts all spacing other than a single space into MISC. The sentences need offsets."""
    previous, is_first = None, True
    for sentence in itertools.chain(sentences, [None]):
        if previous is not None:
            yield _spaced(
                previous, text, is_first, sentence.offsets[0][0] if sentence else len(text)
            )
            is_first = False
        previous = sentence


def _spaced(sentence: Sentence, text: str, is_first: bool, next_start: int) -> Sentence:
    tokens = list(tokens_of(sentence))
    spans = [sentence.offsets[int(token[ID].partition("-")[0]) - 1] for token in tokens]
    following = [*(start for start, _ in spans[1:]), next_start]
    changed: dict[str, str] = {}
    for token, (start, end), stop in zip(tokens, spans, following, strict=True):
        is_usual = text[end:stop] == " " and stop < len(text)
        values = {
            "SpacesAfter=": "" if is_usual else text[end:stop],
            "SpacesBefore=": text[:start] if is_first and token is tokens[0] else "",
            "SpacesInToken=": "" if text[start:end] == token[FORM] else text[start:end],
        }
        for name, value in values.items():
            if value:
                misc = changed.get(token[ID], token[MISC])
                changed[token[ID]] = with_attribute(misc, name, _TO_ESCAPE.sub(_escape, value))
    if not changed:
        return sentence
    rows = [[*row[:MISC], changed.get(row[ID], row[MISC])] for row in sentence.rows]
    return replace(sentence, cells=Cells.of(rows))


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], f"\\u{ord(match[0]):04X}")


def _unescaped(value: str) -> str:
    def character(match: re.Match[str]) -> str:
        found = _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16))
        return match[0] if "\ud800" <= found <= "\udfff" else found

    return _ESCAPED.sub(character, value)


def _numbered(sentences: Iterable[tuple[int, list[str]]], source: str) -> Iterator[Sentence]:
    for count, (line, words) in enumerate(sentences, start=1):
        comments = [f"# sent_id = {count}", f"# text = {' '.join(words)}"]
        yield Sentence.from_words(words, None, comments, source, line)


def _with_gaps(sentences: Iterable[Sentence], paragraphs: bool) -> Iterator[tuple[str, Sentence]]:
    for count, sentence in enumerate(sentences):
        opens = opens_paragraph(sentence.comments)
        yield "\n" * bool(paragraphs and count and opens), sentence
