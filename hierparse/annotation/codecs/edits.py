"""The edits that turn a word into its lemma. They work on lower case, and casing comes apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hierparse.tokenization.normalization import lower

# A spelling convention needs this many words that show it.
_MIN_RESPELLINGS = 10


class Edit(NamedTuple):
    """Replaces both ends of a word. One that keeps no stem fits only the word `suffix` itself."""

    prefix: str = ""
    new_prefix: str = ""
    suffix: str = ""
    new_suffix: str = ""
    keeps_stem: bool = True

    @classmethod
    def between(cls, word: str, lemma: str) -> "Edit":
        """The stem is the longest stretch that the two share."""
        start, new_start, size = SequenceMatcher(None, word, lemma, False).find_longest_match()
        if not size:
            return cls(suffix=word, new_suffix=lemma, keeps_stem=False)
        return cls(word[:start], lemma[:new_start], word[start + size :], lemma[new_start + size :])

    def apply(self, word: str) -> str:
        stem = word[len(self.prefix) : len(word) - len(self.suffix)]
        return self.new_prefix + stem + self.new_suffix


def casings(lemma: str, as_written: str) -> tuple[str, ...]:
    """The ways to write a lower-case lemma, given the same edit of the word as it was written."""
    initial = as_written[0] if lower(as_written[0]) == lemma[0] else lemma[0]
    return lemma, as_written, initial.upper() + lemma[1:], lemma.upper()


def find_respellings(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Letters that most lemmas write in another way, as Latin lemmas may write `v` as `u`."""
    occurrences: Counter[str] = Counter()
    replaced: Counter[tuple[str, str]] = Counter()
    for word, lemma in pairs:
        occurrences.update(set(word))
        lost = set(word) - set(lemma)
        replaced.update({(old, new) for old, new in zip(word, lemma, strict=False) if old in lost})
    return {
        old: new
        for (old, new), count in replaced.items()
        if (old + new).isalpha() and count >= _MIN_RESPELLINGS and count > occurrences[old] / 2
    }


class _Group(NamedTuple):
    """Edits that remove the same two ends."""

    numbers: list[int]
    new_ends: list[tuple[str, str]]


class EditIndex:
    """Finds the edits that fit a word. `pairs` are the words and lemmas that taught them.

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
