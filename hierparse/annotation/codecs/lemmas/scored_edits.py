"""The edits that a network scores. Their scores follow those of the casings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hierparse.annotation.codecs.lemmas.edits import Edit, EditIndex, edit_between
from hierparse.annotation.codecs.lemmas.examples import Example
from hierparse.annotation.codecs.lemmas.spelling import CASINGS

# This edit fits no word. Its score is that of all the edits that have none of their own.
ANY_OTHER = Edit(keeps_stem=False)

_MOST_EDITS = 2_500


def choose_edits(examples: Iterable[Example]) -> list[Edit]:
    """The edits that make several lemmas, and those that tell apart the lemmas of one word."""
    lemmas_of_edit: dict[Edit, set[str]] = defaultdict(set)
    edits_of_word: dict[tuple[str, str], dict[Edit, None]] = defaultdict(dict)
    for example in examples:
        edit = edit_between(example.form, example.lemma)
        edits_of_word[example.form, example.upos][edit] = None
        if example.is_regular:
            lemmas_of_edit[edit].add(example.lemma)
    shared = [edit for edit, lemmas in lemmas_of_edit.items() if len(lemmas) > 1]
    shared.sort(key=lambda edit: -len(lemmas_of_edit[edit]))
    rivals = (edit for edits in edits_of_word.values() if len(edits) > 1 for edit in edits)
    return list(dict.fromkeys([Edit(), ANY_OTHER, *shared[:_MOST_EDITS], *rivals]))


class ScoredEdits:
    """`places` says where each edit is among a word's scores."""

    def __init__(self, edits: Iterable[Sequence[Any]]) -> None:
        self.places = {Edit.from_fields(edit): place for place, edit in enumerate(edits, CASINGS)}
        self._index = EditIndex(self.places)

    def place_of(self, word: str, lemma: str) -> int | None:
        """The place of the score that stands for this lemma, as `options` has it."""
        if place := self.places.get(edit_between(word, lemma)):
            return place
        options = self.options(word)
        return options.get(lemma) or options.get(None)

    def options(self, word: str) -> dict[str | None, int]:
        """The lemmas that the network chooses among, with their places. None is any other lemma."""
        places: dict[str | None, int] = {}
        for edit in self._index.fitting(word):
            lemma = edit.apply(word)
            if lemma not in places or edit == edit_between(word, lemma):
                places[lemma] = self.places[edit]
        if ANY_OTHER in self.places:
            places[None] = self.places[ANY_OTHER]
        return places
