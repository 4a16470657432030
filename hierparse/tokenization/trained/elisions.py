"""Elided words, for a treebank that always has a space after them, as in `l' acqua`."""

from bisect import bisect_right
from collections.abc import Callable

import regex

from hierparse.tokenization.contract import Token
from hierparse.tokenization.trained.characters import fold
from hierparse.tokenization.trained.inventory import Inventory

_ELIDED = regex.compile(r"(?<![\w'])(\p{L}+')\w+")

Tokenize = Callable[[list[str]], list[list[Token]]]


def spaces_elisions(inventory: Inventory) -> bool:
    """Whether a space is what most often follows an apostrophe."""
    return next((pair for pair in inventory.bigrams if pair.startswith("'")), "") == "' "


def with_spaced_elisions(
    texts: list[str], inventory: Inventory, tokenize: Tokenize
) -> list[list[Token]]:
    """Shows the tokenizer `l'acqua` as its treebank would have written it."""
    places = [_ends_of_elisions(text, inventory) for text in texts]
    spaced = [
        " ".join(text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
        for text, ends in zip(texts, places, strict=True)
    ]
    return list(map(_without_spaces, tokenize(spaced), places))


def _ends_of_elisions(text: str, inventory: Inventory) -> list[int]:
    return [
        match.end(1)
        for match in (_ELIDED.finditer(text) if "'" in text else ())
        if fold(match[1]) in inventory.lexicon and fold(match[0]) not in inventory.lexicon
    ]


def _without_spaces(tokens: list[Token], places: list[int]) -> list[Token]:
    if not places:
        return tokens
    after_spaces = [place + number for number, place in enumerate(places, start=1)]

    def moved(place: int) -> int:
        return place - bisect_right(after_spaces, place)

    return [token._replace(start=moved(token.start), end=moved(token.end)) for token in tokens]
