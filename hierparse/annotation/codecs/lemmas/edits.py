"""The edits that turn a word into its lemma. They work on lower case, and casing comes apart."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

from hierparse.text.normalization import lower
from hierparse.text.typography import plain

CASINGS = 4  # how many `casings` gives

# A spelling convention needs this many words that show it.
_MIN_RESPELLINGS = 10


class Change(NamedTuple):
    """Inside a stem, `old` becomes `new`, and the `kept` letters after it stay."""

    old: str
    new: str
    kept: int


class Edit(NamedTuple):
    """Replaces both ends of a word, and makes `changes` in its stem, from right to left.

    One that keeps no stem fits only the word `suffix` itself.
    """

    prefix: str = ""
    new_prefix: str = ""
    suffix: str = ""
    new_suffix: str = ""
    keeps_stem: bool = True
    changes: tuple[Change, ...] = ()

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> "Edit":
        edit = cls(*fields)
        return edit._replace(changes=tuple(Change(*change) for change in edit.changes))

    @classmethod
    def between(cls, word: str, lemma: str) -> "Edit":
        size = len(lemma) if word.startswith(lemma) else len(commonprefix([word, lemma]))
        if size and size >= min(len(word), len(lemma)) - 1:
            return cls(suffix=word[size:], new_suffix=lemma[size:])
        shared = SequenceMatcher(None, word, lemma, False).get_matching_blocks()[:-1]
        if not shared:
            return cls(suffix=word, new_suffix=lemma, keeps_stem=False)
        # One letter that two endings share is chance, unless the stem is in such pieces itself.
        if len(shared) > 1 and shared[-1].size == 1 < shared[-2].size:
            shared.pop()
        # A mark that sets off a prefix, as in `meg+áll`, has its place from the start of the word.
        is_inserted = len(shared) > 1 and shared[0].size == shared[1].a == shared[1].b - 1
        if is_inserted and unicodedata.category(lemma[shared[0].size])[0] in "PS":
            del shared[0]
        changes = [
            Change(word[a + size : after.a], lemma[b + size : after.b], after.size)
            for (a, b, size), after in pairwise(shared)
        ]
        first, (a, b, size) = shared[0], shared[-1]
        ends = word[: first.a], lemma[: first.b], word[a + size :], lemma[b + size :]
        return cls(*ends, changes=tuple(reversed(changes)))

    def parts(self) -> list["Edit"]:
        """What it does to the start of a word and to the rest, if it changes the start."""
        if not self.prefix and not self.new_prefix:
            return []
        return [Edit(self.prefix, self.new_prefix), self._replace(prefix="", new_prefix="")]

    def fits_stem(self, stem: str) -> bool:
        end = len(stem)
        for old, _, kept in self.changes:
            end -= kept + len(old)
            if end < 1 or not stem.startswith(old, end):
                return False
        return True

    def apply(self, word: str) -> str:
        stem = word[len(self.prefix) : len(word) - len(self.suffix)]
        end = len(stem)
        for old, new, kept in self.changes:
            end -= kept + len(old)
            stem = stem[:end] + new + stem[end + len(old) :]
        return self.new_prefix + stem + self.new_suffix


edit_between = functools.lru_cache(100_000)(Edit.between)


class EditIndex:
    """Finds the edits that fit a word."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._by_ends: dict[str, dict[str, list[tuple[int, Edit]]]] = {}
        for number, edit in enumerate(edits):
            by_prefix = self._by_ends.setdefault(edit.suffix, {})
            by_prefix.setdefault(edit.prefix[:1], []).append((number, edit))

    def fitting(self, word: str) -> Iterator[Edit]:
        for end in range(len(word), -1, -1):
            if not (by_prefix := self._by_ends.get(word[end:])):
                continue
            edits = by_prefix.get("", [])
            if word and word[0] in by_prefix:
                edits = sorted(edits + by_prefix[word[0]])
            for _, edit in edits:
                start = len(edit.prefix)
                has_room = start < end if edit.keeps_stem else end == 0
                if (
                    has_room
                    and word.startswith(edit.prefix)
                    and (not edit.changes or edit.fits_stem(word[start:end]))
                ):
                    yield edit


def casings(lemma: str, as_written: str) -> tuple[str, ...]:
    """The ways to write a lower-case lemma, given the same edit of the word as it was written."""
    initial = as_written[0] if lower(as_written[0]) == lemma[0] else lemma[0]
    return lemma, as_written, initial.upper() + lemma[1:], lemma.upper()


def find_respellings(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Marks that lemmas lack, such as stress, and letters that they write in another way.

    Latin lemmas may write `v` as `u`, and any may keep a typographic apostrophe.
    """
    occurrences = Counter(letter for word, _ in pairs for letter in set(word))
    losses = Counter(letter for word, lemma in pairs for letter in set(word) - set(lemma))
    usually_lost = {
        letter
        for letter, count in losses.items()
        if count >= _MIN_RESPELLINGS and count > occurrences[letter] / 2
    }
    marks = {
        letter: ""
        for letter in usually_lost
        if unicodedata.category(letter) == "Mn" and losses[letter] > 0.9 * occurrences[letter]
    }
    unmarked = str.maketrans(marks)
    replaced = Counter(
        (old, new)
        for word, lemma in pairs
        for old, new in set(zip(word.translate(unmarked), lemma, strict=False))
        if old in usually_lost and old not in lemma and ((old + new).isalpha() or plain(new) == old)
    )
    return marks | {
        old: new
        for (old, new), count in replaced.items()
        if count >= _MIN_RESPELLINGS and count > occurrences[old] / 2
    }
