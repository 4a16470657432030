"""The kinds of word that Liu et al. score apart (Tables 3, 4 and 6)."""

from collections.abc import Iterable, Sequence

import numpy as np

from hierparse.evaluation.attributes import polysemous_forms
from hierparse.evaluation.scores import forms_in, vocabulary
from hierparse.treebank.sentence import Sentence

GROUPS = {
    "all": "All words",
    "known": "Known",
    "unknown": "Unknown",
    "unknown_in_lm": "Unknown, seen by the biLM",
    "unknown_not_in_lm": "Unknown, never seen",
    "polysemous": "Polysemous",
    "monosemous": "Monosemous",
}


def word_groups(
    gold: Sequence[Sentence], train: Sequence[Sentence], lm_words: Iterable[str] | None = None
) -> dict[str, np.ndarray]:
    """A mask over the gold words for each group. Polysemous and monosemous divide the known ones.

    `lm_words` is streamed, so it can be a whole corpus.
    """
    known = forms_in(gold, vocabulary(train))
    groups = {"all": np.ones_like(known), "known": known, "unknown": ~known}
    if lm_words is not None:
        seen = forms_in(gold, vocabulary(gold).intersection(lm_words))
        groups |= {"unknown_in_lm": ~known & seen, "unknown_not_in_lm": ~known & ~seen}
    polysemous = forms_in(gold, polysemous_forms(train))
    return groups | {"polysemous": polysemous, "monosemous": known & ~polysemous}
