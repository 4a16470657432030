"""Expands a multiword token by giving each of its characters an edit.

An edit is the text that takes the character's place. In it, `KEEP` stands for the character itself
and `WORD_BREAK` parts two words. So "don't" keeps every character and breaks after the second,
and French "du" keeps "d" and turns "u" into "e", a break and "le".
"""

import functools
from collections.abc import Sequence
from difflib import SequenceMatcher

from hierparse.tokenization.trained.characters import fold, lower

# Neither can occur in a column of a treebank.
KEEP, WORD_BREAK = "\n", "\t"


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
        if character.isupper() and KEEP not in edit:
            edit = edit[:1].upper() + edit[1:]
        pieces.append(edit.replace(KEEP, character))
    words = tuple(filter(None, map(str.strip, "".join(pieces).split(WORD_BREAK))))
    return words if len(words) > 1 else ()
