"""New training sentences from old ones, by exchanging subtrees that play the same part."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from hierparse.treebank.layout import Row
from hierparse.treebank.sentence import COLUMNS, DEPREL, FEATS, HEAD, UPOS, XPOS, Sentence
from hierparse.treebank.trees import gold_heads, has_tree

# Which of these words stands in a place often decides the tree around it.
_FUNCTION_WORDS = {"ADP", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"}
_COPIED_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel")


@dataclass(frozen=True)
class Subtree:
    """A word, `top`, and all below it. They fill the zero-based positions of `span`."""

    sentence: Sentence
    top: int
    span: range

    @cached_property
    def kind(self) -> tuple[object, ...]:
        """What a subtree that takes its place must share with it."""
        word = self.sentence.words[self.top]
        precedes_head = int(word[HEAD]) > self.top
        opens_sentence = self.span.start == 0  # and so has a capital letter
        labels = word[DEPREL], word[UPOS], word[XPOS], word[FEATS]
        treebank = self.sentence.language, self.sentence.unannotated
        return *labels, precedes_head, opens_sentence, len(self.span), *treebank


class SubtreeBank:
    """The subtrees of these sentences. A partly annotated sentence neither gives nor takes any."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._by_kind: dict[tuple[object, ...], list[Subtree]] = defaultdict(list)
        self._of_sentence: dict[int, list[Subtree]] = {}
        for sentence in sentences:
            if subtrees := list(_subtrees(sentence)):
                self._of_sentence[id(sentence)] = subtrees
            for subtree in subtrees:
                self._by_kind[subtree.kind].append(subtree)

    def swap(self, sentence: Sentence, rate: float, generator: random.Random) -> Sentence:
        """A sentence of the same length, with each subtree replaced with probability `rate`."""
        words, is_new = list(sentence.words), [False] * len(sentence)
        subtrees = self._of_sentence.get(id(sentence))
        if not subtrees or subtrees[0].sentence is not sentence:  # as in a copy of the bank
            subtrees = list(_subtrees(sentence))
        chosen = [subtree for subtree in subtrees if generator.random() < rate]
        generator.shuffle(chosen)
        for old in chosen:
            place, matches = slice(old.span.start, old.span.stop), self._by_kind.get(old.kind, [])
            if len(matches) > 1 and not any(is_new[place]):
                words[place] = _moved(generator.choice(matches), old)
                is_new[place] = [True] * len(old.span)
        columns = list(zip(*words, strict=True))
        return sentence.with_columns({name: columns[COLUMNS[name]] for name in _COPIED_COLUMNS})


def _subtrees(sentence: Sentence) -> Iterator[Subtree]:
    """The subtrees without a gap, other than those of the root and of function words."""
    if not has_tree(sentence):
        return
    heads = gold_heads(sentence)
    members: list[list[int]] = [[] for _ in heads]
    for position in range(len(heads)):
        above = position
        while above >= 0:
            members[above].append(position)
            above = heads[above] - 1
    for top, (word, below) in enumerate(zip(sentence.words, members, strict=True)):
        span = range(below[0], below[-1] + 1)
        if heads[top] and len(span) == len(below) and word[UPOS] not in _FUNCTION_WORDS:
            yield Subtree(sentence, top, span)


def _moved(new: Subtree, old: Subtree) -> list[Row]:
    """The rows of `new`, with the heads that they have in the place of `old`."""
    rows = [list(new.sentence.words[position]) for position in new.span]
    for row in rows:
        row[HEAD] = str(int(row[HEAD]) + old.span.start - new.span.start)
    rows[new.top - new.span.start][HEAD] = old.sentence.words[old.top][HEAD]
    return list(rows)
