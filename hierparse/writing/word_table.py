"""Sentences as a table with a row for each word."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from conllu import TokenList

from hierparse.errors import InputError, needing_extra
from hierparse.treebank import remarks
from hierparse.treebank.documents import UNNAMED
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import COLUMNS, ID, MISC, Sentence, in_documents, with_alternatives

if TYPE_CHECKING:
    import pandas

# Each column's values for the words of one sentence.
Columns = dict[str, list[Any]]

_OF_HEAD = ("form", "lemma", "upos")
_ALWAYS = ("sentence", *COLUMNS, *(f"head_{name}" for name in _OF_HEAD))
_IF_ANY = ("start", "end", "confidence", "rank", "language")
_OWN = {"document", *_ALWAYS, *_IF_ANY}
_INTEGERS = ("id", "head", "start", "end", "rank")


class Header:
    """The columns of all the sentences that it has seen. Metadata come next to the document."""

    def __init__(self) -> None:
        self._metadata: dict[str, None] = {}
        self._others = dict.fromkeys(_ALWAYS)

    def add(self, columns: Columns) -> None:
        first_of_sentence = (names := list(columns)).index("sentence")
        self._metadata |= dict.fromkeys(names[1:first_of_sentence])
        self._others |= dict.fromkeys(names[first_of_sentence:])

    @property
    def names(self) -> list[str]:
        return list({"document": None} | self._metadata | self._others)


def to_frame(sentences: Iterable[Any]) -> "pandas.DataFrame":
    """A row for each word of sentences that were parsed or read, or of lists of them."""
    with needing_extra("pandas", "to_frame"):
        import pandas

    header, rows = Header(), 0
    table: Columns = {}
    for columns in word_columns(in_documents(_as_sentences(sentences))):
        header.add(columns)
        for name, values in columns.items():
            held = table.setdefault(name, [])
            held += [None] * (rows - len(held)) + values
        rows += len(columns["id"])

    def column(name: str) -> "pandas.Series":
        held = table.get(name, [])
        kind = "Int64" if name in _INTEGERS else float if name == "confidence" else object
        return pandas.Series(held + [None] * (rows - len(held)), dtype=kind)

    return pandas.DataFrame({name: column(name) for name in header.names})


def word_columns(sentences: Iterable[Sentence]) -> Iterator[Columns]:
    """The columns of each tree. `_` becomes None, except as a form and its lemma."""
    trees = filter(len, with_alternatives(sentences))
    return map(columns_of, trees, itertools.count(1))


def columns_of(sentence: Sentence, number: int) -> Columns:
    """`number` stands for a missing `sent_id`."""
    # Numbers come from their text, so a parse and its CoNLL-U file give the same table.
    written, size = sentence.with_numbers_as_text(), len(sentence)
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
    columns |= _numbers(written)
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


def _numbers(sentence: Sentence) -> Columns:
    """The words of a multiword token share its offsets."""
    columns: Columns = {}
    spans = list(map(remarks.token_range, misc := sentence.column("misc")))
    for _, row in sentence.cells.others:
        first, _, last = row[ID].partition("-")
        if last and (span := remarks.token_range(row[MISC])):
            spans[int(first) - 1 : int(last)] = [span] * (int(last) - int(first) + 1)
    if any(spans):
        columns["start"], columns["end"] = ([span and span[k] for span in spans] for k in (0, 1))
    confidences = list(map(remarks.confidence, misc))
    if any(value is not None for value in confidences):
        columns["confidence"] = confidences
    return columns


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
