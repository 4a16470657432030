"""Finds the edits that fit a word, without a loop over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hierparse.codecs.edits import Edit


class _Group(NamedTuple):
    """Edits that remove the same two ends."""

    numbers: list[int]
    new_ends: list[tuple[str, str]]


class EditIndex:
    """`pairs` are the words and lemmas that the edits were learned from.

    An edit that only adds letters would fit every word, and typos and abbreviations give English a
    hundred of them. So one that a single word showed fits that word alone.
    """

    def __init__(self, edits: Sequence[Edit], pairs: Iterable[tuple[str, str]]) -> None:
        # By suffix and then by prefix, which is None for an edit that keeps no stem.
        self._groups: dict[str, dict[str | None, _Group]] = defaultdict(dict)
        words_of = _words_by_addition(pairs)
        for number, edit in enumerate(edits):
            if len(words := words_of.get(edit, set())) == 1:
                (word,) = words
                edit = Edit(suffix=word, new_suffix=edit.apply(word), keeps_stem=False)
            prefix = edit.prefix if edit.keeps_stem else None
            group = self._groups[edit.suffix].setdefault(prefix, _Group([], []))
            group.numbers.append(number)
            group.new_ends.append((edit.new_prefix, edit.new_suffix))

    def fitting(self, word: str) -> tuple[list[int], list[str]]:
        """The edits' numbers, and what each makes of the word."""
        numbers: list[int] = []
        lemmas: list[str] = []
        for stem, group in self._stems(word):
            numbers += group.numbers
            lemmas += map(stem.join, group.new_ends)
        return numbers, lemmas

    def _stems(self, word: str) -> Iterator[tuple[str, _Group]]:
        for end in range(len(word), -1, -1):
            if not (by_prefix := self._groups.get(word[end:])):
                continue
            if end == 0 and None in by_prefix:
                yield "", by_prefix[None]
            for start in range(end):
                if group := by_prefix.get(word[:start]):
                    yield word[start:end], group


def _words_by_addition(pairs: Iterable[tuple[str, str]]) -> dict[Edit, set[str]]:
    words_of = defaultdict(set)
    for word, lemma in pairs:
        if word != lemma and word in lemma:
            before, _, after = lemma.partition(word)
            words_of[Edit(new_prefix=before, new_suffix=after)].add(word)
    return words_of
