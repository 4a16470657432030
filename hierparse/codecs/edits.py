"""The edits that turn a word into its lemma. They work on lower case, and casing comes apart."""

from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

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


def lower(word: str) -> str:
    """Lower case of the same length, which `str.lower` does not give for the Turkish İ."""
    return word.replace("İ", "i").lower()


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
