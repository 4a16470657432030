"""Parses as one self-contained page, by document."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from hierparse.languages.names import UNSPECIFIED, code_of_treebank
from hierparse.treebank.documents import UNNAMED
from hierparse.treebank.sentence import COLUMNS, FORM, ID, Sentence, with_alternatives
from hierparse.writing.arc_diagram import NOT_XML, lay_out_alone
from hierparse.writing.direction import direction_of
from hierparse.writing.templating import template
from hierparse.writing.word_table import columns_of

MAX_WORDS = 100_000  # a browser takes seconds to open more
DOUBTFUL = 0.7  # a confidence below this marks an arc

_MOST_OPEN_TABLES = 10
_PIECES_AT_ONCE = 10_000


def render_parses(sentences: Iterable[Sentence], title: str, with_tables: bool) -> Iterator[str]:
    """`with_tables` opens the tables of a short text. The reader can open any other."""
    trees = list(filter(len, with_alternatives(sentences)))
    groups = itertools.groupby(enumerate(trees, start=1), lambda pair: pair[1].document or UNNAMED)
    page = template("parses.html").generate(
        title=title,
        documents=((document, itertools.starmap(_shown, group)) for document, group in groups),
        with_tables=with_tables and len(trees) <= _MOST_OPEN_TABLES,
        doubtful=DOUBTFUL,
    )
    parts = iter(lambda: "".join(itertools.islice(page, _PIECES_AT_ONCE)), "")
    return (NOT_XML.sub("\ufffd", part) for part in parts)


def _shown(number: int, sentence: Sentence) -> dict[str, Any]:
    columns = columns_of(sentence, number)
    forms, size = columns["form"], len(sentence)
    confidences = columns.get("confidence", [None] * size)
    tree = {
        "words": forms,
        "upos": [tag or "" for tag in columns["upos"]],
        "head": [head if head is not None and head <= size else None for head in columns["head"]],
        "deprel": [relation or "" for relation in columns["deprel"]],
        "wrong": [value is not None and value < DOUBTFUL for value in confidences],
        "notes": [
            [lemma or "", *(feats.split("|") if feats else ())]
            for lemma, feats in zip(columns["lemma"], columns["feats"], strict=True)
        ],
    }
    language = code_of_treebank(sentence.language or sentence.comment("language"))
    language = "" if language == UNSPECIFIED else language
    layout = lay_out_alone(tree, direction_of(forms, language))
    words = zip(layout["centres"], tree["upos"], forms, tree["notes"], strict=True)
    return {
        "id": columns["sentence"][0],
        "text": sentence.comment("text") or " ".join(forms),
        "language": language,
        "data": {"columns": _of_words(columns), "tokens": _multiword_tokens(sentence)},
        "layout": layout,
        "below_arcs": [(*word, notes[0], enumerate(notes[1:])) for *word, notes in words],
    }


def _of_words(columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """What the page's script searches, and shows as a table. Metadata come before `id`."""
    return {
        name: ["" if value is None else value for value in columns[name]]
        for name in itertools.dropwhile("id".__ne__, columns)
        if (name in COLUMNS or "confidence" in name) and set(columns[name]) != {None}
    }


def _multiword_tokens(sentence: Sentence) -> list[tuple[int, int, str]]:
    ranges = ((row[ID].partition("-"), row[FORM]) for _, row in sentence.cells.others)
    return [(int(first), int(last), form) for (first, _, last), form in ranges if last]
