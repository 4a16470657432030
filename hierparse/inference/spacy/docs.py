"""Between spaCy documents and sentences: which token stands for each word, and its annotation."""

import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token

from hierparse.inference.spacy.chunks import noun_chunks
from hierparse.text.offsets import Span
from hierparse.treebank.layout import BLANK, Row
from hierparse.treebank.sentence import (
    ANY_LANGUAGE,
    DEPREL,
    FEATS,
    HEAD,
    LEMMA,
    MAX_SENTENCE_WORDS,
    UPOS,
    XPOS,
    Sentence,
)
from hierparse.treebank.trees import depths, has_tree, written_heads


class DocAlignment(NamedTuple):
    """`tokens` has a token's index for each word of the sentences. Words may share a token."""

    doc: Doc
    sentences: list[Sentence]
    tokens: list[int]


def with_spacys_tokens(doc: Doc, split: Sequence[Sentence]) -> DocAlignment:
    """The model's tokenizer has `split` the text, and decides wherever the document does not."""
    starts = [sentence.offsets[0][0] for sentence in split]
    words = [token for token in doc if not token.is_space]
    groups: list[list[str]] = []
    taken, previous = 0, -1  # white space before a word may carry its start
    for token in words:
        passed = bisect_right(starts, token.idx, taken)
        is_preset = any(earlier.is_sent_start for earlier in doc[previous + 1 : token.i + 1])
        is_first = is_preset or (passed > taken and token.is_sent_start is None)
        taken, previous = passed, token.i
        if is_first or not groups or len(groups[-1]) == MAX_SENTENCE_WORDS:
            groups.append([])
        groups[-1].append(" ".join(token.text.split()))
    language = split[0].language if split else ANY_LANGUAGE
    sentences = [replace(Sentence.from_words(g, source="<doc>"), language=language) for g in groups]
    return DocAlignment(doc, sentences, [token.i for token in words])


def retokenized(doc: Doc, split: list[Sentence]) -> DocAlignment:
    """A new document with the same text. What lies between words becomes a token, as in spaCy."""
    text = doc.text
    spans = [span for sentence in split for span in _word_spans(sentence, text)]
    edges = sorted({0, len(text), *itertools.chain.from_iterable(spans)})
    words: list[str] = []
    spaces: list[bool] = []
    index_at: dict[int, int] = {}
    for start, end in itertools.pairwise(edges):
        if words and text[start] == " ":
            spaces[-1], start = True, start + 1
        if start < end:
            index_at[start] = len(words)
            words.append(text[start:end])
            spaces.append(False)
    new = Doc(doc.vocab, words, spaces, user_data=doc.user_data)
    new.cats, new._context = doc.cats, getattr(doc, "_context", None)
    return DocAlignment(new, split, [index_at[start] for start, _ in spans])


def _word_spans(sentence: Sentence, text: str) -> Iterator[Span]:
    """The words of a multiword token share its span, unless they spell it out."""
    pairs = zip(sentence.offsets, sentence.column("form"), strict=True)
    for (start, end), group in itertools.groupby(pairs, key=lambda pair: pair[0]):
        forms = [form for _, form in group]
        if "".join(forms) == text[start:end]:
            yield from itertools.pairwise(itertools.accumulate(map(len, forms), initial=start))
        else:
            yield from [(start, end)] * len(forms)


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
    doc.noun_chunks_iterator = noun_chunks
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
