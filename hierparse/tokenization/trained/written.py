"""A treebank's sentences in the plain view of their text: tokens, and the spaces between them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hierparse.text.typography import plain
from hierparse.treebank.documents import opens_paragraph
from hierparse.treebank.layout import BLANK, Row
from hierparse.treebank.remarks import split_comment
from hierparse.treebank.sentence import FORM, ID, MISC, UPOS, Sentence

PARAGRAPH_BREAK = "\n"

NO_SPACING = (
    "the training data does not say where its text had spaces "
    "(it has neither SpaceAfter=No nor a `# text` comment)"
)


class WrittenToken(NamedTuple):
    """`words` is empty unless it is a multiword token. `tags` has the UPOS of each word."""

    form: str
    space_after: bool = True
    words: tuple[str, ...] = ()
    tags: tuple[str, ...] = (BLANK,)


class WrittenSentence(NamedTuple):
    """A sentence of a treebank that splits words in another way only teaches where it ends."""

    tokens: list[WrittenToken]
    opens_paragraph: bool = False
    teaches_words: bool = True


class Placed(NamedTuple):
    """A token whose last character stands just before `end`."""

    token: WrittenToken
    end: int
    ends_sentence: bool


def has_spacing(sentences: Iterable[Sentence]) -> bool:
    return any(_text(sentence) or any(map(_is_glued, sentence.rows)) for sentence in sentences)


def as_written(sentences: Iterable[Sentence]) -> list[WrittenSentence]:
    written = []
    for sentence in sentences:
        tokens = [token for token in _tokens(sentence) if token.form]
        opens = opens_paragraph(sentence.comments)
        if tokens:
            written.append(WrittenSentence(_spaced_as_in(_text(sentence), tokens), opens))
    return written


def lay_out(sentences: Sequence[WrittenSentence]) -> tuple[str, list[Placed]]:
    """The running text, with `PARAGRAPH_BREAK` between paragraphs, and where each token lies."""
    pieces: list[str] = []
    placed = []
    end, gap = 0, ""
    for tokens, opens, _ in sentences:
        if opens and pieces:
            gap = PARAGRAPH_BREAK
        for number, token in enumerate(tokens, start=1):
            pieces.append(gap + token.form)
            end += len(pieces[-1])
            placed.append(Placed(token, end, number == len(tokens)))
            gap = " " if token.space_after else ""
    return "".join(pieces), placed


def _tokens(sentence: Sentence) -> Iterator[WrittenToken]:
    covered = 0
    for row in sentence.rows:
        first, is_range, last = row[ID].partition("-")
        if not first.isdigit() or int(first) <= covered:
            continue
        covered = int(last or first)
        words = sentence.words[int(first) - 1 : covered]
        forms = tuple(_normalised(word[FORM]) for word in words) if is_range else ()
        tags = tuple(word[UPOS] for word in words)
        yield WrittenToken(_normalised(row[FORM]), not _is_glued(row), forms, tags)


def _spaced_as_in(text: str, tokens: list[WrittenToken]) -> list[WrittenToken]:
    """Some treebanks give their spacing only in `# text`. One that misspells it is ignored."""
    spaced, position = [], 0
    for token in tokens[:-1]:
        if not text.startswith(token.form, position):
            return tokens
        position += len(token.form)
        space_after = text.startswith(" ", position)
        position += space_after
        spaced.append(token._replace(space_after=token.space_after and space_after))
    return [*spaced, tokens[-1]]


def _text(sentence: Sentence) -> str:
    comments = map(split_comment, sentence.comments)
    return next((_normalised(value) for key, value in comments if key == "text"), "")


def _is_glued(row: Row) -> bool:
    return "SpaceAfter=No" in row[MISC]


def _normalised(text: str) -> str:
    return " ".join(plain(text).split())
