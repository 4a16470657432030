"""The formats that UDPipe has besides CoNLL-U, and its record of exact spacing."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from hierparse.files import NumberedLines
from hierparse.treebank.documents import opens_paragraph
from hierparse.treebank.layout import BLANK, Cells
from hierparse.treebank.remarks import with_attribute, with_comments
from hierparse.treebank.running_text import running_text, tokens_of
from hierparse.treebank.sentence import FORM, ID, MAX_SENTENCE_WORDS, MISC, Sentence
from hierparse.treebank.token_lines import split_tokens

_SPACE_IN_WORD = "\xa0"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPED = re.compile(r"\\[strnp\\]")
# Other spaces stand as they are, but some programs would end the line at one of these.
_TO_ESCAPES = str.maketrans(_ESCAPES | dict.fromkeys("\v\f\x1c\x1d\x1e\x85\u2028\u2029", r"\n"))


def read_horizontal(lines: NumberedLines, source: str) -> Iterator[Sentence]:
    split = ((number, split_tokens(line)) for number, line in lines)
    spaced = ((n, [w.replace(_SPACE_IN_WORD, " ") for w in words]) for n, words in split if words)
    return with_paragraphs(_numbered(spaced, source))


def with_paragraphs(
    sentences: Iterable[Sentence], lines_of: Callable[[Sentence], int] = lambda _: 1
) -> Iterator[Sentence]:
    """A blank line after a sentence's own lines ends a paragraph."""
    next_line = None
    for sentence in sentences:
        opens, next_line = (
            next_line and sentence.line > next_line,
            sentence.line + lines_of(sentence),
        )
        yield replace(sentence, comments=["# newpar", *sentence.comments]) if opens else sentence


def read_vertical(lines: NumberedLines, source: str) -> Iterator[Sentence]:
    runs = itertools.groupby(lines, lambda numbered: bool(numbered[1].strip()))
    blocks = (list(itertools.islice(run, MAX_SENTENCE_WORDS + 1)) for filled, run in runs if filled)
    words = ((b[0][0], [line.strip().partition("\t")[0].strip() for _, line in b]) for b in blocks)
    return with_paragraphs(_numbered(words, source), lambda sentence: len(sentence) + 1)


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
        misc = token[MISC].replace("SpaceAfter=No", BLANK) if end < stop else token[MISC]
        for name, value in values.items():
            misc = with_attribute(misc, name, value.translate(_TO_ESCAPES)) if value else misc
        if misc != token[MISC]:
            changed[token[ID]] = misc
    if not changed:
        return sentence
    rows = [[*row[:MISC], changed.get(row[ID], row[MISC])] for row in sentence.rows]
    spaced = replace(sentence, cells=Cells.of(rows))
    # Lines that were joined without a space, as in Chinese, now have one between them.
    comments = with_comments(sentence.comments, {"text": running_text([spaced]).rstrip("\n")})
    return replace(spaced, comments=comments)


def _unescaped(value: str) -> str:
    return _ESCAPED.sub(lambda match: _UNESCAPES[match[0]], value)


def _numbered(sentences: Iterable[tuple[int, list[str]]], source: str) -> Iterator[Sentence]:
    for count, (line, words) in enumerate(sentences, start=1):
        comments = [f"# sent_id = {count}", f"# text = {' '.join(words)}"]
        yield Sentence.from_words(words, None, comments, source, line)


def _with_gaps(sentences: Iterable[Sentence], paragraphs: bool) -> Iterator[tuple[str, Sentence]]:
    for count, sentence in enumerate(sentences):
        opens = opens_paragraph(sentence.comments)
        yield "\n" * bool(paragraphs and count and opens), sentence
