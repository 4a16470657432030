"""Chooses a token's words from the network's scores for the edits of its characters."""

from collections import defaultdict

import numpy as np

from hierparse.tokenization.trained.characters import fold
from hierparse.tokenization.trained.edits import KEEP, WORD_BREAK, apply_edits
from hierparse.tokenization.trained.inventory import Inventory

# An edit that adds or removes characters is tried on unseen tokens only if this many different
# tokens showed it. The few contractions of a language like French then invent nothing.
_MIN_TOKENS_TO_GENERALISE = 5


class Expander:
    def __init__(self, inventory: Inventory) -> None:
        self._edits = inventory.edits
        self._expansions = inventory.expansions
        forms_with = defaultdict(set)
        for form, expansions in inventory.expansions.items():
            for expansion in expansions:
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
