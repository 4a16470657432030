"""Lemmas as two decisions for each word: an edit among those that fit it, and a casing."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hierparse.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.codecs.edits import Edit, casings, find_respellings, lower
from hierparse.features.word_types import WordTypes
from hierparse.treebank.sentence import BLANK, FORM, LEMMA, Sentence

_CASINGS = len(casings("a", "a"))
_UNCHANGED = 0  # the first edit, which fits every word

# A longer word, a URL and an e-mail address are their own lemmas.
_MAX_CHARACTERS = 64
_ADDRESS = re.compile(r"\w://|^www\.|\w@\w+\.\w", re.IGNORECASE)

_MAX_CACHED_WORDS = 50_000


class _Candidates(NamedTuple):
    edits: list[int]
    lemmas: list[str]  # in lower case
    bonuses: list[float]


@dataclass(frozen=True)
class LemmaRules(Codec):
    """A word's scores are those of the casings, and then those of the `edits`.

    Each of the `labels` is a word, a tab and its lemma. `respellings` apply before any edit.
    In decoding, an edit gets `known_lemma_bonus` if it gives a lemma of the training data, and
    `known_pair_bonus` on top if this very word had that lemma.
    """

    kind = "lemma_rules"

    edits: Sequence[Sequence[Any]]
    respellings: dict[str, str]
    known_lemma_bonus: float = 4.0
    known_pair_bonus: float = 4.0

    @classmethod
    def entries(cls, sentence: Sentence, column: str) -> Iterable[str]:
        words = (word for word in sentence.words if word[LEMMA] != BLANK)
        return (f"{word[FORM]}\t{word[LEMMA]}" for word in words if not _is_fixed(word[FORM]))

    @classmethod
    def learn(cls, column: str, labels: Sequence[str], has_upos: bool) -> "LemmaRules | None":
        pairs = _lower_case_pairs(labels)
        respellings = find_respellings(pairs)
        table = str.maketrans(respellings)
        edits = [Edit(), *(Edit.between(word.translate(table), lemma) for word, lemma in pairs)]
        return cls(column, labels, list(dict.fromkeys(edits)), respellings) if pairs else None

    def __len__(self) -> int:
        return _CASINGS + len(self.edits)

    def score_names(self) -> list[Hashable]:
        return [*range(_CASINGS), *self._edits]

    def annotated(self, sentence: Sentence) -> list[str | None]:
        return [None if lemma == BLANK else lemma for lemma in sentence.column(self.column)]

    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]:
        gold = padded_ids([[self._gold(w[FORM], w[LEMMA]) for w in s.words] for s in sentences])
        types = WordTypes([sentence.column("form") for sentence in sentences])
        options, _ = self._options(types.values)
        return [
            Decisions(gold[..., :1], options[types.positions()][:, :, None]),
            Decisions(gold[..., 1:], np.arange(_CASINGS)),
        ]

    def decode(self, scores: np.ndarray, sentences: Sequence[Sentence]) -> list[list[str]]:
        forms = [sentence.column("form") for sentence in sentences]
        types = WordTypes(forms)
        options, bonuses = (table[types.positions()] for table in self._options(types.values))
        choices = (np.take_along_axis(scores, options, -1) + bonuses).argmax(-1).tolist()
        chosen_casings = scores[..., :_CASINGS].argmax(-1).tolist()
        rows = zip(forms, choices, chosen_casings, strict=True)
        return [list(map(self._lemma, *row)) for row in rows]

    def _lemma(self, form: str, choice: int, casing: int) -> str:
        return form if _is_fixed(form) else self._spellings(form, choice)[casing]

    def _spellings(self, form: str, choice: int) -> tuple[str, ...]:
        edits, lemmas, _ = self._candidates(form)
        return casings(lemmas[choice], self._edits[edits[choice]].apply(form))

    def _gold(self, form: str, lemma: str) -> tuple[int, int]:
        """The word's right candidate and casing."""
        edit = self._edit_of_pair.get((lower(form), lower(lemma)))
        if edit is None or lemma == BLANK:
            return NO_LABEL, NO_LABEL
        choice = self._candidates(form).edits.index(edit)
        spellings = self._spellings(form, choice)
        return choice, spellings.index(lemma) if lemma in spellings else NO_LABEL

    def _options(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """(forms, candidates): where each candidate is among the scores, and its bonus."""
        candidates = list(map(self._candidates, forms))
        edits = padded_ids([found.edits for found in candidates])
        bonuses = np.full(edits.shape, -np.inf, dtype=np.float32)
        bonuses[edits != NO_LABEL] = [bonus for found in candidates for bonus in found.bonuses]
        return np.where(edits == NO_LABEL, NO_LABEL, edits + _CASINGS), bonuses

    def _candidates(self, form: str) -> _Candidates:
        if (found := self._cache.get(form)) is None:
            word = lower(form)
            respelled = word.translate(self._respelling_table)
            edits = [_UNCHANGED] if _is_fixed(form) else sorted(self._fitting_edits(respelled))
            lemmas = [self._edits[edit].apply(respelled) for edit in edits]
            bonuses = [self._bonus(word, lemma) for lemma in lemmas]
            if len(self._cache) >= _MAX_CACHED_WORDS:
                self._cache.clear()
            found = self._cache[form] = _Candidates(edits, lemmas, bonuses)
        return found

    def _bonus(self, word: str, lemma: str) -> float:
        if lemma == BLANK != word or lemma != lemma.strip():
            return -np.inf
        is_known, is_known_pair = lemma in self._lemmas, (word, lemma) in self._pairs
        return self.known_lemma_bonus * is_known + self.known_pair_bonus * is_known_pair

    def _fitting_edits(self, word: str) -> Iterator[int]:
        for end in range(len(word) + 1):
            by_prefix = self._edits_by_ends.get(word[end:], {})
            if end == 0:
                yield from by_prefix.get(None, ())
            for start in range(end if by_prefix else 0):
                yield from by_prefix.get(word[:start], ())

    @cached_property
    def _edits_by_ends(self) -> dict[str, dict[str | None, list[int]]]:
        """By suffix and then by prefix, which is None for an edit that keeps no stem."""
        index: dict[str, dict[str | None, list[int]]] = defaultdict(dict)
        for number, edit in enumerate(self._edits):
            prefix = edit.prefix if edit.keeps_stem else None
            index[edit.suffix].setdefault(prefix, []).append(number)
        return index

    @cached_property
    def _edit_of_pair(self) -> dict[tuple[str, str], int]:
        numbers = {edit: number for number, edit in enumerate(self._edits)}
        return {
            (word, lemma): numbers[Edit.between(word.translate(self._respelling_table), lemma)]
            for word, lemma in self._pairs
        }

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(_lower_case_pairs(self.labels))

    @cached_property
    def _lemmas(self) -> set[str]:
        return {lemma for _, lemma in self._pairs}

    @cached_property
    def _edits(self) -> list[Edit]:
        return [Edit(*fields) for fields in self.edits]

    @cached_property
    def _respelling_table(self) -> dict[int, str]:
        return str.maketrans(self.respellings)

    @cached_property
    def _cache(self) -> dict[str, _Candidates]:
        return {}


def _lower_case_pairs(labels: Iterable[str]) -> list[tuple[str, str]]:
    parts = (label.partition("\t") for label in labels)
    return list(dict.fromkeys((lower(form), lower(lemma)) for form, _, lemma in parts))


def _is_fixed(form: str) -> bool:
    return len(form) > _MAX_CHARACTERS or _ADDRESS.search(form) is not None
