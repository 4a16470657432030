"""Expands a multiword token by giving each of its characters an edit.

An edit is the text that takes the character's place. In it, `KEEP` stands for the character itself
and `WORD_BREAK` parts two words. So "don't" keeps every character and breaks after the second,
and French "du" keeps "d" and turns "u" into "e", a break and "le".
"""

import functools
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from hierparse.text.normalization import lower
from hierparse.tokenization.trained.characters import fold

# Neither can occur in a column of a treebank.
KEEP, WORD_BREAK = "\n", "\t"

# An edit that adds or removes characters is tried on unseen tokens only if this many different
# tokens showed it. The few contractions of a language like French then invent nothing.
_MIN_TOKENS_TO_GENERALISE = 5


@functools.lru_cache(maxsize=1 << 16)
def find_edits(form: str, words: tuple[str, ...]) -> tuple[str, ...]:
    """The edit of each character. Edits are in lower case, and serve the token in any case."""
    edits = [KEEP] * len(form)
    if not words:
        return tuple(edits)
    if fold("".join(words)) == fold(form):
        end = 0
        for word in words[:-1]:
            end += len(word)
            edits[end - 1] += WORD_BREAK
        return tuple(edits)
    target = lower(WORD_BREAK.join(words))
    matcher = SequenceMatcher(None, fold(form), fold(target), autojunk=False)
    for operation, start, end, target_start, target_end in matcher.get_opcodes():
        written = target[target_start:target_end]
        if operation == "insert" and start == 0:
            edits[0] = written + edits[0]
        elif operation == "insert":
            edits[start - 1] += written
        elif operation != "equal":
            edits[start:end] = [written] + [""] * (end - start - 1)
    return tuple(edits)


def apply_edits(form: str, edits: Sequence[str]) -> tuple[str, ...]:
    """The token's words, or none if the edits do not make two or more."""
    pieces = []
    for character, edit in zip(form, edits, strict=True):
        if character.isupper() and not edit.startswith(KEEP):
            # The capital goes to the first letter, as in Italian "Nel" for "In il".
            edit = edit[:1].upper() + edit[1:]
            character = character if form.isupper() else character.lower()
        pieces.append(edit.replace(KEEP, character))
    spelled = "".join(pieces).upper() if form[1:].isupper() and form.isupper() else "".join(pieces)
    words = tuple(filter(None, map(str.strip, spelled.split(WORD_BREAK))))
    return words if len(words) > 1 else ()


class Expander:
    """Chooses a token's words from the network's scores for the edits of its characters."""

    def __init__(self, edits: list[str], expansions: dict[str, list[list[int]]]) -> None:
        self._edits, self._expansions = edits, expansions
        forms_with = defaultdict(set)
        for form, seen in expansions.items():
            for expansion in seen:
                for character, edit in zip(form, expansion, strict=True):
                    # A character is replaced only by what replaced that very character.
                    forms_with[edit, "" if KEEP in self._edits[edit] else character].add(form)
        self._general = {
            (edit, character)
            for (edit, character), forms in forms_with.items()
            if len(forms) >= _MIN_TOKENS_TO_GENERALISE or self._edits[edit] == KEEP + WORD_BREAK
        }

    def words(self, form: str, scores: np.ndarray) -> tuple[str, ...]:
        """`scores` is (characters, edits). The result is empty for a token of one word."""
        if " " in form:
            return ()
        folded = fold(form)
        if folded in self._expansions:
            candidates = np.array([[0] * len(form), *self._expansions[folded]])
            totals = scores[np.arange(len(form)), candidates].sum(1)
            chosen = candidates[totals.argmax()].tolist()
        else:
            chosen = scores.argmax(1).tolist()
            if not all(map(self._is_general, chosen, folded)):
                return ()
        return apply_edits(form, [self._edits[edit] for edit in chosen])

    def _is_general(self, edit: int, character: str) -> bool:
        return edit == 0 or (edit, "") in self._general or (edit, character) in self._general
