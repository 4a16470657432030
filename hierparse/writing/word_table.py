"""Sentences as a table with a row for each word."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from conllu import TokenList

from hierparse.errors import InputError, needing_extra
from hierparse.text.offsets import Span
from hierparse.treebank import remarks
from hierparse.treebank.documents import UNNAMED
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import (
    COLUMNS,
    FORM,
    ID,
    MISC,
    Sentence,
    in_documents,
    with_alternatives,
)

if TYPE_CHECKING:
    import pandas

# Each column's values for the words of one sentence.
Columns = dict[str, list[Any]]

_OF_HEAD = ("form", "lemma", "upos")
_ALWAYS = ("sentence", *COLUMNS, *(f"head_{name}" for name in _OF_HEAD))
CONFIDENCES = {
    "confidence": remarks.CONFIDENCE,
    **{f"{column}_confidence": name for column, name in remarks.TAG_CONFIDENCES.items()},
}
NUMBERS = dict.fromkeys(["id", "head", "start", "end", "rank"], int) | dict.fromkeys(
    CONFIDENCES, float
)
_OWN = {"document", "language", *_ALWAYS, *NUMBERS}
_WIDER_TYPES = (int, float, str)
_PANDAS_TYPES = {int: "Int64", float: float, str: object}


class Words(NamedTuple):
    """One sentence's `columns`. Its `metadata` are text there, and have their own types here."""

    columns: Columns
    metadata: dict[str, type]


class Header:
    """The columns of all the sentences that it has seen. Metadata come next to the document."""

    def __init__(self) -> None:
        self._metadata: dict[str, type] = {}
        self._others = dict.fromkeys(_ALWAYS)

    def add(self, words: "Words") -> None:
        for name, kind in words.metadata.items():
            if self._metadata.setdefault(name, kind) is not kind:
                self._metadata[name] = max(kind, self._metadata[name], key=_WIDER_TYPES.index)
        self._others |= dict.fromkeys(
            itertools.islice(words.columns, 1 + len(words.metadata), None)
        )

    @property
    def width(self) -> int:
        return 1 + len(self._metadata) + len(self._others)

    @property
    def types(self) -> dict[str, type]:
        """Each column's type. Metadata are numbers only if they are in every document."""
        others = {name: NUMBERS.get(name, str) for name in self._others}
        return {"document": str, **self._metadata, **others}


def to_frame(sentences: Iterable[Any]) -> "pandas.DataFrame":
    """A row for each word of sentences that were parsed or read, or of lists of them."""
    with needing_extra("pandas", "to_frame"):
        import pandas

    header = Header()
    table = joined_columns(words_of(in_documents(_as_sentences(sentences))), header)

    def column(name: str, kind: type) -> "pandas.Series":
        values = table.get(name, [])
        if kind is not str and name not in NUMBERS:
            values = [None if value is None else kind(value) for value in values]
        return pandas.Series(values, dtype=_PANDAS_TYPES[kind])

    return pandas.DataFrame({name: column(name, kind) for name, kind in header.types.items()})


def joined_columns(sentences: Iterable[Words], header: Header) -> Columns:
    """One table, with None where a sentence lacks a column. The `header` learns the columns."""
    table: Columns = {}
    rows = 0
    for words in sentences:
        header.add(words)
        for name, values in words.columns.items():
            if len(held := table.setdefault(name, [])) < rows:
                held += [None] * (rows - len(held))
            held += values
        rows += len(words.columns["id"])
    return {name: held + [None] * (rows - len(held)) for name, held in table.items()}


def words_of(sentences: Iterable[Sentence], first_number: int = 1) -> Iterator[Words]:
    """The words of each tree. `_` becomes None, except as a form and its lemma."""
    for number, tree in enumerate(filter(len, with_alternatives(sentences)), first_number):
        document = tree.document or UNNAMED
        types = {_apart(key, "meta::"): document.type_of(key) for key in document.metadata}
        yield Words(columns_of(tree, number), types)


def columns_of(sentence: Sentence, number: int) -> Columns:
    """`number` stands for a missing `sent_id`."""
    # Offsets come from their text, so a parse and its CoNLL-U file give the same table.
    written, size = replace(sentence, confidences=()).with_numbers_as_text(), len(sentence)
    comments = dict(map(remarks.split_comment, written.comments))
    document = sentence.document or UNNAMED
    shared = {
        "document": document.id or None,
        **{_apart(key, "meta::"): value for key, value in document.metadata.items()},
        "sentence": comments.get("sent_id") or str(number),
    }
    columns: Columns = {name: [value] * size for name, value in shared.items()}
    columns |= _conllu_columns(written)
    for name in _OF_HEAD:
        of_word = dict(enumerate(columns[name], start=1))
        columns[f"head_{name}"] = list(map(of_word.get, columns["head"]))
    columns |= _offsets(written) | _confidences(sentence)
    if "score" in comments and comments.get("rank", "").isdecimal():
        columns["rank"] = [int(comments["rank"])] * size
    if "language" in comments:
        columns["language"] = [comments["language"]] * size
    extras = [e for row, e in zip(written.rows, written.extras, strict=False) if row[ID].isdigit()]
    for key, values in zip(written.layout.extra_keys, zip(*extras, strict=True), strict=False):
        columns[_apart(key, "column::")] = _or_none(values)
    return columns


def _conllu_columns(sentence: Sentence) -> Columns:
    forms = sentence.column("form")
    columns: Columns = {name: _or_none(sentence.column(name)) for name in COLUMNS}
    lemmas = zip(columns["lemma"], forms, strict=True)
    return columns | {
        "id": list(range(1, len(sentence) + 1)),
        "form": forms,
        "lemma": [lemma or (form if form == BLANK else None) for lemma, form in lemmas],
        "head": [int(head) if head.isdecimal() else None for head in sentence.column("head")],
        "misc": _or_none(map(remarks.without_numbers, sentence.column("misc"))),
    }


def _offsets(sentence: Sentence) -> Columns:
    spans = list(map(remarks.token_range, sentence.column("misc")))
    for _, row in sentence.cells.others:
        first, _, last = row[ID].partition("-")
        if last and (span := remarks.token_range(row[MISC])):
            words = slice(int(first) - 1, int(last))
            spans[words] = _spans_of_words(row[FORM], sentence.column("form")[words], span)
    starts, ends = ([span and span[k] for span in spans] for k in (0, 1))
    return {"start": starts, "end": ends} if any(spans) else {}


def _confidences(sentence: Sentence) -> Columns:
    """Those of a new parse are rounded as they would be in MISC, and any others are read there."""
    if sentence.confidences:
        numbers = {"confidence": sentence.confidences}
        numbers |= {f"{column}_confidence": its for column, its in sentence.tag_confidences.items()}
        return {name: [round(value, 4) for value in its] for name, its in numbers.items()}
    columns: Columns = {}
    all_misc = "".join(misc := sentence.column("misc"))
    for column, name in CONFIDENCES.items():
        values = [remarks.confidence(its, name) for its in misc] if name in all_misc else []
        if any(value is not None for value in values):
            columns[column] = values
    return columns


def _spans_of_words(token: str, words: list[str], span: Span) -> list[Span]:
    """A word whose letters are not in its multiword token has the span of the whole token."""
    spans, (start, end) = [span] * len(words), span
    # Where each letter begins. The text may have accents as characters of their own.
    is_composed = len(token) == end - start
    sizes = (1 if is_composed else len(unicodedata.normalize("NFD", letter)) for letter in token)
    if (places := list(itertools.accumulate(sizes, initial=start)))[-1] != end:
        return spans
    left, right, first = 0, len(token), 0
    while first < len(words) and _is_spelled(words[first], token[left:][: len(words[first])]):
        spans[first] = places[left], places[left := left + len(words[first])]
        first += 1
    for last in reversed(range(first, len(words))):
        if not _is_spelled(words[last], token[left:right][-len(words[last]) :]):
            break
        spans[last] = places[right - len(words[last])], places[right]
        right -= len(words[last])
    return spans


def _is_spelled(word: str, letters: str) -> bool:
    return len(word) == len(letters) and word.lower() == letters.lower()


def _or_none(values: Iterable[str]) -> list[Any]:
    return [None if value == BLANK else value for value in values]


def _apart(name: str, prefix: str) -> str:
    return prefix + name if name in _OWN else name


def _as_sentences(items: Any) -> Iterator[Sentence]:
    if isinstance(items, Sentence):
        yield items
    elif isinstance(items, TokenList):
        yield Sentence.from_token_list(items, "<sentences>", 1)
    elif isinstance(items, Iterable) and not isinstance(items, str | dict):
        for item in items:
            yield from _as_sentences(item)
    else:
        cause = f"a {type(items).__name__} is no sentence; `read_treebank` reads those of a file"
        raise InputError("<sentences>", None, cause)
