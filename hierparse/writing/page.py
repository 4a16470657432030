"""Parses as one self-contained page, by document."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from hierparse.treebank.documents import UNNAMED
from hierparse.treebank.remarks import split_comment
from hierparse.treebank.sentence import Sentence, with_alternatives
from hierparse.writing.arc_diagram import NOT_XML, is_right_to_left, lay_out_alone
from hierparse.writing.templating import template
from hierparse.writing.word_table import columns_of

MAX_WORDS = 100_000  # a browser takes seconds to open more
DOUBTFUL = 0.7  # a confidence below this marks an arc


def render_parses(sentences: Iterable[Sentence], title: str, with_tables: bool) -> Iterator[str]:
    trees = list(filter(len, with_alternatives(sentences)))
    groups = itertools.groupby(enumerate(trees, start=1), lambda pair: pair[1].document or UNNAMED)
    documents = ((document, itertools.starmap(_shown, group)) for document, group in groups)
    page = template("parses.html").generate(
        title=title, documents=documents, count=len(trees), with_tables=with_tables
    )
    return (NOT_XML.sub("\ufffd", part) for part in page)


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
            [lemma or "", *(feats or "").split("|")]
            for lemma, feats in zip(columns["lemma"], columns["feats"], strict=True)
        ],
    }
    return tree | {
        "id": columns["sentence"][0],
        "text": dict(map(split_comment, sentence.comments)).get("text") or " ".join(forms),
        "columns": columns | {"confidence": confidences},
        "layout": lay_out_alone(tree, is_right_to_left("".join(forms))),
    }
