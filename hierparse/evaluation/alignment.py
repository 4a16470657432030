"""How a prediction lies against the gold file, whatever its tokenisation."""

import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hierparse.evaluation.segmentation import NO_WORD, ROOT, Segmentation, require_same_text
from hierparse.treebank.sentence import Sentence


class Alignment:
    """Word `gold_words[i]` of the gold file is word `predicted_words[i]` of the prediction.

    Files with the same words need not have the same text: one may lack the multiword tokens.
    """

    def __init__(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> None:
        self.gold, self.predicted = Segmentation(gold), Segmentation(predicted)
        self.has_same_words = self.gold.column("form") == self.predicted.column("form")
        if self.has_same_words:
            self.gold_words = self.predicted_words = np.arange(len(self.gold))
        else:
            require_same_text(self.gold, self.predicted)
            pairs = np.array(list(pair_words(self.gold, self.predicted)), dtype=np.int64)
            self.gold_words, self.predicted_words = pairs.reshape(-1, 2).T

    @cached_property
    def partners(self) -> np.ndarray:
        """For each predicted word, the gold word that it is, or `NO_WORD`."""
        partners = np.full(len(self.predicted), NO_WORD)
        partners[self.predicted_words] = self.gold_words
        return partners

    @cached_property
    def places(self) -> np.ndarray:
        """For each predicted word, the gold word in whose sentence and groups it counts.

        That is its partner, or else a word of the gold token at its middle: if possible one that
        has no partner either.
        """
        places = self.partners.copy()
        is_paired = self.on_gold_words(np.ones_like(self.gold_words))
        for word in np.flatnonzero(places == NO_WORD):
            own_token = self.predicted.token_of_word[word]
            start, end = self.predicted.offsets[own_token : own_token + 2]
            token = self.gold.token_at((start + end - 1) // 2)
            first, last = np.searchsorted(self.gold.token_of_word, [token, token + 1])
            places[word] = first + is_paired[first:last].argmin()
        return places

    @cached_property
    def same_heads(self) -> np.ndarray:
        """For each pair, whether its two heads are a pair too, or both ROOT."""
        expected = self.gold.heads[self.gold_words]
        found = self.predicted.heads[self.predicted_words]
        is_word = found > ROOT
        found[is_word] = self.partners[found[is_word]]
        return (expected == found) & (expected != NO_WORD)

    def paired_values(self, column: str) -> Iterator[tuple[str, str]]:
        """The gold and the predicted value of each pair."""
        expected, found = self.gold.column(column), self.predicted.column(column)
        if self.has_same_words:
            return zip(expected, found, strict=True)
        pairs = zip(self.gold_words.tolist(), self.predicted_words.tolist(), strict=True)
        return ((expected[g], found[p]) for g, p in pairs)

    def on_gold_words(self, of_pairs: np.ndarray) -> np.ndarray:
        """A value of each pair, spread over all gold words with 0 for the unpaired."""
        values = np.zeros(len(self.gold), dtype=np.int64)
        values[self.gold_words] = of_pairs
        return values

    def on_predicted_words(self, of_gold_words: np.ndarray) -> np.ndarray:
        """What holds for each predicted word's partner, with 0 for the unpaired."""
        values = np.zeros(len(self.predicted), dtype=np.int64)
        values[self.predicted_words] = of_gold_words[self.gold_words]
        return values

    def count_at_places(self, predicted_words: np.ndarray) -> np.ndarray:
        """For each gold word, how many of these predicted words count with it."""
        return np.bincount(self.places[predicted_words], minlength=len(self.gold))

    def spans(self, file: Segmentation, first_words: np.ndarray) -> list[tuple[int, int]]:
        """The extent of the tokens or sentences that begin at these words, as both files count."""
        if self.has_same_words:
            edges = [*first_words.tolist(), len(file)]
        else:
            edges = [*file.offsets[file.token_of_word[first_words]].tolist(), file.offsets[-1]]
        return list(zip(edges, edges[1:], strict=False))


class _Word(NamedTuple):
    """`start` and `end` are those of its token."""

    number: int
    start: int
    end: int
    in_multiword: bool
    form: str

    def lies_before(self, offset: int) -> bool:
        return self.start < offset if self.in_multiword else self.end <= offset


def pair_words(gold: Segmentation, predicted: Segmentation) -> Iterator[tuple[int, int]]:
    """The numbers of a gold word and a predicted word, by the CoNLL 2018 rules, in text order.

    Ordinary words are the same if they cover the same characters. The words of a multiword token
    have no characters of their own, so around such a token words are paired by their forms.
    """
    expected, found = deque(_words(gold)), deque(_words(predicted))
    while expected and found:
        if expected[0].in_multiword or found[0].in_multiword:
            yield from _pair_by_form(*_take_multiword_stretch(expected, found))
        elif (expected[0].start, expected[0].end) == (found[0].start, found[0].end):
            yield expected.popleft().number, found.popleft().number
        else:
            _earlier(expected, found).popleft()


def _words(file: Segmentation) -> Iterator[_Word]:
    offsets, forms = file.offsets.tolist(), file.column("form")
    for number, token in enumerate(file.token_of_word.tolist()):
        in_multiword = file.tokens[token].is_multiword
        form = forms[number] if in_multiword else file.spellings[token]
        folded = unicodedata.normalize("NFD", form).lower()
        yield _Word(number, offsets[token], offsets[token + 1], in_multiword, folded)


def _earlier(expected: deque[_Word], found: deque[_Word]) -> deque[_Word]:
    """The queue whose next word begins first, and in a tie the gold one."""
    return min(filter(None, (expected, found)), key=lambda queue: queue[0].start)


def _take_multiword_stretch(
    expected: deque[_Word], found: deque[_Word]
) -> tuple[list[_Word], list[_Word]]:
    """Take the words up to the end of a multiword token, and of all that overlap it in a chain."""
    opener, other = (expected[0], found) if expected[0].in_multiword else (found[0], expected)
    if not other[0].in_multiword and other[0].start < opener.start:
        other.popleft()
    end = opener.end
    gold_words: list[_Word] = []
    predicted_words: list[_Word] = []
    while any(queue and queue[0].lies_before(end) for queue in (expected, found)):
        queue = _earlier(expected, found)
        word = queue.popleft()
        (gold_words if queue is expected else predicted_words).append(word)
        if word.in_multiword:
            end = max(end, word.end)
    return gold_words, predicted_words


def _pair_by_form(expected: Sequence[_Word], found: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence. `difflib` does not always find the longest."""
    # most[g][p]: the most pairs that expected[g:] and found[p:] can make.
    most = [[0] * (len(found) + 1) for _ in range(len(expected) + 1)]
    for g in reversed(range(len(expected))):
        for p in reversed(range(len(found))):
            if expected[g].form == found[p].form:
                most[g][p] = most[g + 1][p + 1] + 1
            else:
                most[g][p] = max(most[g + 1][p], most[g][p + 1])
    g = p = 0
    while most[g][p]:
        if expected[g].form == found[p].form:
            yield expected[g].number, found[p].number
            g, p = g + 1, p + 1
        elif most[g + 1][p] == most[g][p]:
            g += 1
        else:
            p += 1
