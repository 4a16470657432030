"""Writes parsed sentences onto a spaCy document."""

from collections.abc import Sequence

import numpy as np
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token

from hierparse.treebank.sentence import BLANK, DEPREL, FEATS, HEAD, LEMMA, UPOS, XPOS, Row, Sentence
from hierparse.treebank.trees import depths, has_tree, written_heads


def annotate_doc(doc: Doc, sentences: Sequence[Sentence], tokens: Sequence[int]) -> Doc:
    """`tokens` has each word's token. Of words that share one, that nearest the root counts."""
    arcs: dict[int, tuple[int, str]] = {}
    starts: set[int] = set()
    first = 0
    for sentence in sentences:
        own, first = tokens[first : first + len(sentence)], first + len(sentence)
        starts.add(own[0])
        for position in _deepest_first(sentence):
            word = sentence.words[position]
            _set_tags(doc[own[position]], word)
            if word[HEAD] == "0":
                arcs[own[position]] = own[position], "ROOT"
            elif word[HEAD] != BLANK:
                arcs[own[position]] = own[int(word[HEAD]) - 1], word[DEPREL]
    if arcs:
        _set_tree(doc, arcs)
    elif not doc.has_annotation("DEP"):
        for token in doc[1:]:
            token.is_sent_start = token.i in starts and token.i != tokens[0]
    return doc


def _deepest_first(sentence: Sentence) -> list[int]:
    depth = depths(written_heads(sentence)) if has_tree(sentence) else [0] * len(sentence)
    return sorted(range(len(sentence)), key=depth.__getitem__, reverse=True)


def _set_tags(token: Token, word: Row) -> None:
    """A column that the model does not predict stays as it was."""
    if word[LEMMA] != BLANK:
        token.lemma_ = word[LEMMA]
    if word[UPOS] in UNIVERSAL_TAGS:
        token.pos_ = word[UPOS]
    if word[XPOS] != BLANK:
        token.tag_ = word[XPOS]
    if word[FEATS] != BLANK or word[UPOS] != BLANK:
        token.set_morph(word[FEATS])


def _set_tree(doc: Doc, arcs: dict[int, tuple[int, str]]) -> None:
    """White space hangs from the word before it. spaCy finds the sentence starts from the heads."""
    rows = []
    last_word = min(arcs)
    for index in range(len(doc)):
        last_word = index if index in arcs else last_word
        head, relation = arcs.get(index, (last_word, "dep"))
        rows.append([(head - index) % 2**64, doc.vocab.strings.add(relation)])
        if doc[index].is_space:
            doc[index].pos_ = "SPACE"
    doc.from_array(["HEAD", "DEP"], np.array(rows, dtype=np.uint64))
