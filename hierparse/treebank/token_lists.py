"""Between the `conllu` package's tokens and the text of their columns."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from conllu.models import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELD_PARSERS
from conllu.serializer import serialize_field

from hierparse.treebank.layout import BLANK, STANDARD, Layout, Row
from hierparse.treebank.remarks import split_comment

Fields = dict[str, str]


def _parse_field(name: str, text: str) -> Any:
    return DEFAULT_FIELD_PARSERS[name]([text], 0)


_PARSERS = {name: lru_cache(50_000)(partial(_parse_field, name)) for name in DEFAULT_FIELD_PARSERS}


def layout_of(tokens: TokenList) -> Layout:
    """The standard columns, then any other field that holds text, as CoNLL-U Plus gives."""
    return STANDARD.including(
        key
        for token in tokens
        for key, value in token.items()
        if isinstance(value, str) and key == key.lower() and len(key.split()) == 1
    )


def to_cells(token: Token, layout: Layout) -> Fields:
    return {key: serialize_field(token.get(key)) for key in layout.keys}


def to_comments(metadata: Metadata) -> list[str]:
    return [f"# {key} = {text}" if text else f"# {key}" for key, text in metadata.items()]


def to_token_list(lines: Iterable[Row], comments: Sequence[str], layout: Layout) -> TokenList:
    """Each of `lines` holds the standard columns and then the layout's extra ones."""
    layout = STANDARD.including(layout.extra_keys)
    metadata = Metadata()
    for comment in layout.restate(comments):
        key, value = split_comment(comment)
        metadata[key] = value or None
    columns = map(_parsed_column, layout.keys, zip(*lines, strict=True))
    fields = map(zip, repeat(layout.keys), zip(*columns, strict=True))
    return TokenList(list(map(Token, fields)), metadata)


def renumber(tokens: list[Fields]) -> list[Fields]:
    """Count the words from 1, as a filtered list does not. What needs a word that is gone, goes."""
    word_ids = [token["id"] for token in tokens if token["id"].isdigit()]
    if word_ids == [str(number) for number in range(1, len(word_ids) + 1)]:
        return tokens
    new_ids = _new_ids([token["id"] for token in tokens])
    new_heads = new_ids | {"0": "0"}
    renumbered = []
    for token in tokens:
        if token["id"] in new_ids:
            arcs = [arc.partition(":") for arc in token["deps"].split("|")]
            deps = [f"{new_heads[head]}:{label}" for head, _, label in arcs if head in new_heads]
            changes = {
                "id": new_ids[token["id"]],
                "head": new_heads.get(token["head"], BLANK),
                "deps": "|".join(deps) or BLANK,
            }
            renumbered.append(token | changes)
    return renumbered


def _new_ids(ids: list[str]) -> dict[str, str]:
    """New ids for words, empty nodes, and the multiword tokens that still have all their words."""
    new_ids = {}
    words = empty_nodes = 0
    for position, old in enumerate(ids):
        start, _, end = old.partition("-")
        if old.isdigit():
            words, empty_nodes = words + 1, 0
            new_ids[old] = str(words)
        elif "." in old:
            empty_nodes += 1
            new_ids[old] = f"{words}.{empty_nodes}"
        elif start.isdigit() and end.isdigit():
            size = int(end) - int(start) + 1
            following = [int(later) for later in ids[position:] if later.isdigit()][:size]
            if following == list(range(int(start), int(end) + 1)):
                new_ids[old] = f"{words + 1}-{words + size}"
    return new_ids


def _parsed_column(name: str, texts: Sequence[str]) -> Sequence[Any]:
    if name not in _PARSERS:
        return texts
    values = list(map(_PARSERS[name], texts))
    if name in ("feats", "deps", "misc") and any(values):  # each token may change its own
        return [value.copy() if isinstance(value, dict | list) else value for value in values]
    return values
