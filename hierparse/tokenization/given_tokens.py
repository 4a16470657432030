"""Expands given tokens into their words, as German *im* into *in dem*."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from hierparse.text.normalization import Passage
from hierparse.text.tokens import Token
from hierparse.tokenization.sentences import token_rows
from hierparse.treebank.layout import BLANK, Cells, Row
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS, Sentence


class GivenTokens:
    """A tokenizer reads the tokens as one text. Where it cuts that otherwise, it is not heeded."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self.language = sentence, sentence.language
        # A tokenizer's text has no white space but single spaces.
        self._forms = [" ".join(form.split()) for form in sentence.column("form")]
        self.passage = Passage(text := " ".join(self._forms), 0, len(text), 0)

    def add(self, passage: Passage, tokens: list[Token]) -> Iterator[Sentence]:
        found = {(token.start, token.end): token.words for token in tokens}
        starts = itertools.accumulate((len(form) + 1 for form in self._forms), initial=0)
        expansions = [
            () if " " in form else found.get((start, start + len(form)), ())
            for start, form in zip(starts, self._forms, strict=False)
        ]
        sizes = [len(words) or 1 for words in expansions]
        sentence = replace(self._sentence, has_given_tokens=False)
        if not any(expansions) or sum(sizes) > MAX_SENTENCE_WORDS:
            yield sentence
            return
        firsts = itertools.accumulate(sizes, initial=1)
        rows: list[Row] = []
        for first, form, words in zip(firsts, sentence.column("form"), expansions, strict=False):
            rows += token_rows(first, form, words, BLANK)
        offsets = itertools.chain(*map(itertools.repeat, sentence.offsets, sizes))
        yield replace(sentence, cells=Cells.of(rows), offsets=list(offsets))
