"""Elided words, for a treebank that always has a space after them, as in `l' acqua`."""

from collections.abc import Callable

import regex

from hierparse.text.offsets import replaced
from hierparse.text.tokens import Token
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
    spaced = [
        replaced(text, ((end, end, " ") for end in _ends_of_elisions(text, inventory)))
        for text in texts
    ]
    found = tokenize([text for text, _ in spaced])
    return [
        tokens if text == given else [token.moved(offsets) for token in tokens]
        for given, (text, offsets), tokens in zip(texts, spaced, found, strict=True)
    ]


def _ends_of_elisions(text: str, inventory: Inventory) -> list[int]:
    return [
        match.end(1)
        for match in (_ELIDED.finditer(text) if "'" in text else ())
        if fold(match[1]) in inventory.lexicon and fold(match[0]) not in inventory.lexicon
    ]
