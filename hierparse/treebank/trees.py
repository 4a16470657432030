"""Checks and properties of trees. `heads[i]` is the head of word i + 1, and 0 is ROOT."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from hierparse.errors import InputError
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

UNANNOTATED = -1


def gold_heads(sentence: Sentence) -> list[int]:
    """The annotated heads. Several roots pass, as CoNLL-X allows them; any other fault raises."""
    for fault in tree_faults(sentence, several_roots=True):
        raise fault
    return read_heads(sentence)


def annotated_heads(sentence: Sentence) -> list[int]:
    """The heads as `gold_heads` gives them, but `_` is allowed and becomes `UNANNOTATED`."""
    if (heads := _heads_if_sound(tuple(sentence.column("head")))) is None:
        raise next(tree_faults(sentence, several_roots=True, partial=True))
    return list(heads)


def written_heads(sentence: Sentence) -> list[int]:
    """The heads, which need only be in range: some parsers write cycles."""
    heads = read_heads(sentence)
    for fault in _range_faults(sentence, heads):
        raise fault
    return heads


def require_heads_in_range(sentence: Sentence) -> None:
    """Each head must be a word's number, 0 or `_`."""
    for fault in _range_faults(sentence, read_heads(sentence), partial=True):
        raise fault


def has_heads(sentence: Sentence) -> bool:
    return any(head != BLANK for head in sentence.column("head"))


def has_tree(sentence: Sentence) -> bool:
    return BLANK not in sentence.column("head")


def tree_faults(
    sentence: Sentence, several_roots: bool = False, partial: bool = False
) -> Iterator[InputError]:
    """Every reason why the HEAD column is not a tree, or if `partial`, not part of one."""
    heads = read_heads(sentence)
    yield from _range_faults(sentence, heads, partial)
    for cycle in _cycles(heads):
        path = " -> ".join(map(str, [*cycle, cycle[0]]))
        yield sentence.error(f"the heads form a cycle: {path}", cycle[0] - 1)
    roots = [position for position, head in enumerate(heads) if head == 0]
    if not several_roots:
        for position in roots[1:]:
            yield sentence.error(f"a second root; word {roots[0] + 1} is the first", position)


def read_heads(sentence: Sentence) -> list[int]:
    """Unchecked, with `UNANNOTATED` for whatever is not the number of a word."""
    numbers = {str(number): number for number in range(len(sentence) + 1)}
    return [numbers.get(text, UNANNOTATED) for text in sentence.column("head")]


@lru_cache(50_000)  # training asks for a sentence's heads in every epoch
def _heads_if_sound(column: tuple[str, ...]) -> list[int] | None:
    numbers = {str(number): number for number in range(len(column) + 1)} | {BLANK: UNANNOTATED}
    if not numbers.keys() >= set(column):
        return None
    heads = list(map(numbers.__getitem__, column))
    return None if any(_cycles(heads)) else heads


def _range_faults(
    sentence: Sentence, heads: Sequence[int], partial: bool = False
) -> Iterator[InputError]:
    for position, (head, text) in enumerate(zip(heads, sentence.column("head"), strict=True)):
        if head == UNANNOTATED and not (partial and text == BLANK):
            cause = f"the head {text[:20]!r} is not a number from 0 to {len(sentence)}"
            yield sentence.error("the word has no head" if text == BLANK else cause, position)


def _cycles(heads: Sequence[int]) -> Iterator[list[int]]:
    reached_from = [0] * (len(heads) + 1)
    for start in range(1, len(heads) + 1):
        word, path = start, []
        while word > 0 and not reached_from[word]:
            reached_from[word] = start
            path.append(word)
            word = heads[word - 1]
        if word > 0 and reached_from[word] == start:
            yield path[path.index(word) :]


def depths(heads: Sequence[int]) -> list[int]:
    """Each word's number of arcs from ROOT."""
    return [len(ancestors) for ancestors in _ancestors(heads)]


def nonprojective_arcs(heads: Sequence[int]) -> list[bool]:
    """For each word, whether its arc spans a word that its head does not dominate."""
    ancestors = _ancestors(heads)
    return [
        any(head not in ancestors[k - 1] for k in range(min(head, word) + 1, max(head, word)))
        for word, head in enumerate(heads, start=1)
    ]


def _ancestors(heads: Sequence[int]) -> list[set[int]]:
    result = []
    for head in heads:
        chain = {0}
        while head not in chain:
            chain.add(head)
            head = heads[head - 1]
        result.append(chain)
    return result
