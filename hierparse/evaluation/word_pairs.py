"""Which words of two tokenisations of one text are the same word, by the CoNLL 2018 rules.

Ordinary words are the same if they cover the same characters. The words of a multiword token have
no characters of their own, so around such a token words are paired by their forms.
"""

import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hierparse.evaluation.segmentation import Segmentation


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
    """The numbers of a gold word and a predicted word, in the order of the text."""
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
