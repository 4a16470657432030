"""The edits that turn a word into its lemma. They work on lower case, and casing comes apart."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

_HANGUL_LETTER = re.compile("[\u1100-\u11ff]")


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
        # In Korean the same mark sets off endings, which have their places from the end.
        is_marked = is_inserted and unicodedata.category(lemma[shared[0].size])[0] in "PS"
        if is_marked and not _HANGUL_LETTER.search(word):
            del shared[0]
        changes = [
            Change(word[a + size : after.a], lemma[b + size : after.b], after.size)
            for (a, b, size), after in pairwise(shared)
        ]
        first, (a, b, size) = shared[0], shared[-1]
        ends = word[: first.a], lemma[: first.b], word[a + size :], lemma[b + size :]
        return cls(*ends, changes=tuple(reversed(changes)))

    def fits(self, word: str) -> bool:
        start, end = len(self.prefix), len(word) - len(self.suffix)
        for old, _, kept in self.changes:
            end -= kept + len(old)
            if end <= start or not word.startswith(old, end):
                return False
        has_room = start < end if self.keeps_stem else end == 0
        return has_room and word.startswith(self.prefix) and word.endswith(self.suffix)

    def apply(self, word: str) -> str:
        stem = word[len(self.prefix) : len(word) - len(self.suffix)]
        end = len(stem)
        for old, new, kept in self.changes:
            end -= kept + len(old)
            stem = stem[:end] + new + stem[end + len(old) :]
        return self.new_prefix + stem + self.new_suffix


UNCHANGED = Edit()
edit_between = functools.lru_cache(20_000)(Edit.between)


@functools.lru_cache(20_000)
def halves_between(word: str, lemma: str) -> tuple[Edit, Edit]:
    """What an edit between the two does to the start of the word, and what to the rest."""
    if word == lemma:
        return UNCHANGED, UNCHANGED
    size = min(len(word), len(lemma))
    while word[:size] != lemma[:size]:
        size -= 1
    old, new = word[size:], lemma[size:]
    # Most words only change an ending, and need no slow alignment.
    if size > 2 and not any(new[k : k + 2] in old for k in range(len(new) - 1)):
        return UNCHANGED, Edit("", "", old, new)
    edit = edit_between(word, lemma)
    return Edit(edit.prefix, edit.new_prefix), Edit("", "", *edit[2:])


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
            yield from (edit for _, edit in edits if edit.fits(word))
