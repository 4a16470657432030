"""`doc.noun_chunks` for trees in Universal Dependencies."""

import itertools
from collections.abc import Iterator

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

_NOMINAL_TAGS = ("NOUN", "PROPN", "PRON")
_INNER_RELATIONS = ("amod", "clf", "compound", "det", "fixed", "flat", "nummod")


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Base noun phrases by UD's relations. spaCy's own look for `dobj` and `pobj`."""
    doc = doclike.doc
    if not doc.has_annotation("DEP") and doc.text.strip():
        raise ValueError(Errors.E029)
    label, end = doc.vocab.strings.add("NP"), 0
    first, stop = (doclike[0].i, doclike[-1].i + 1) if len(doclike) else (0, 0)
    for noun in doclike:
        if noun.pos_ in _NOMINAL_TAGS and not _is_inside_phrase(noun):
            parts = [noun, *(word for part in _inner_children(noun) for word in part.subtree)]
            # A case marker that opens the phrase, or ends it, is no part of it.
            places = [word.i for word in parts if word.dep_ not in ("case", "punct")]
            if min(places) >= max(end, first) and max(places) < stop:
                end = max(places) + 1
                yield min(places), end, label


def _is_inside_phrase(word: Token) -> bool:
    """Whether a noun above it takes it into its chunk."""
    while word.head != word:
        if word.head.pos_ in _NOMINAL_TAGS and word in _inner_children(word.head):
            return True
        word = word.head
    return False


def _inner_children(noun: Token) -> list[Token]:
    """The noun's determiners and modifiers, out to the first other dependent on each side.

    A modifier after the noun counts only if it ends with its own head, and takes no clause along.
    """

    def is_inner(child: Token) -> bool:
        is_possessor = child.dep_ == "nmod:poss" and child.i < noun.i
        is_modifier = child.dep_.partition(":")[0] in _INNER_RELATIONS
        return is_possessor or (is_modifier and (child.i < noun.i or child.right_edge == child))

    sides = reversed(list(noun.lefts)), noun.rights
    words = ([child for child in side if child.dep_ not in ("punct", "dep")] for side in sides)
    return [child for side in words for child in itertools.takewhile(is_inner, side)]
