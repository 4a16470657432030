"""Lemmas as two decisions for each word: an edit among those that fit it, and a casing."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from hierparse.annotation.codecs.codec import (
    NO_LABEL,
    Codec,
    Decisions,
    ScoreArray,
    beside,
    on_host,
    padded_ids,
)
from hierparse.annotation.codecs.edits import Edit, EditIndex, casings, find_respellings
from hierparse.tokenization.normalization import lower
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import FORM, LEMMA, Sentence

_CASINGS = len(casings("a", "a"))
_UNCHANGED = 0  # the first edit, which fits every word

# A longer word, a URL and an e-mail address are their own lemmas.
_MAX_CHARACTERS = 64
_ADDRESS = re.compile(r"\w://|^www\.|\w@\w+\.\w", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_REMEMBERED_WORDS = 50_000
# What training saw of a candidate. The last fills up a table.
_NEW_LEMMA, _KNOWN_LEMMA, _KNOWN_PAIR, _NO_CANDIDATE = range(4)


class _Candidates(NamedTuple):
    """The edits that fit a word. As bytes, those of a whole batch are joined in one call."""

    edits: bytes  # C ints
    familiarity: bytes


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
        forms = [sentence.column("form") for sentence in sentences]
        pairs = map(zip, forms, (sentence.column(self.column) for sentence in sentences))
        gold = padded_ids([list(map(self._gold_of, row)) for row in pairs])
        edits, familiarity = self._candidate_tables(forms, gold.shape[1])
        places = np.where(familiarity == _NO_CANDIDATE, NO_LABEL, edits + _CASINGS)
        places[..., 0] = _CASINGS + edits[..., 0]  # padding too needs one, or its softmax is NaN
        places = places.astype(np.int64)
        return [
            Decisions(gold[..., :1], places[:, :, None]),
            Decisions(gold[..., 1:], np.arange(_CASINGS)),
        ]

    def decode(self, scores: ScoreArray, sentences: Sequence[Sentence]) -> list[list[str]]:
        forms = [sentence.column("form") for sentence in sentences]
        edits, familiarity = self._candidate_tables(forms, scores.shape[1])
        firsts = np.arange(edits[..., 0].size).reshape(*edits.shape[:2], 1) * len(self) + _CASINGS
        totals = scores.reshape(-1)[firsts + edits] + beside(
            scores, self._bonuses.take(familiarity)
        )
        chosen = np.take_along_axis(edits, on_host(totals.argmax(-1))[..., None], -1)[..., 0]
        chosen_casings = on_host(scores[..., :_CASINGS].argmax(-1))
        decisions = map(zip, forms, chosen.tolist(), chosen_casings.tolist())
        return [list(map(self._lemma_of, row)) for row in decisions]

    def _candidate_tables(
        self, forms: Sequence[Sequence[str]], width: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The fields of `_Candidates`, each as (sentences, width, candidates)."""
        found = list(map(self._candidates_of, chain.from_iterable(forms)))
        of_edits, of_familiarity = (list(map(itemgetter(field), found)) for field in (0, 1))
        counts = np.zeros((len(forms), width), np.int32)
        is_word = np.arange(width) < np.array(list(map(len, forms)))[:, None]
        counts[is_word] = list(map(len, of_familiarity))
        is_candidate = np.arange(counts.max(), dtype=np.int32) < counts[..., None]
        edits = np.full(is_candidate.shape, _UNCHANGED, np.intc)
        familiarity = np.full(is_candidate.shape, _NO_CANDIDATE, np.uint8)
        for table, packed in (edits, of_edits), (familiarity, of_familiarity):
            table[is_candidate] = np.frombuffer(b"".join(packed), table.dtype)
        return edits, familiarity

    def _candidates(self, form: str) -> _Candidates:
        edits, lemmas = [_UNCHANGED], [form]
        if not _is_fixed(form):
            edits, lemmas = self._index.fitting(self._respelled(form))
        familiarity: Iterable[int] = map(self._lemmas.__contains__, lemmas)
        if of_word := self._lemmas_by_word.get(lower(form)):
            familiarity = map(of_word.get, lemmas, familiarity)
        return _Candidates(array("i", edits).tobytes(), bytes(familiarity))

    def _lemma(self, decision: tuple[str, int, int]) -> str:
        form, edit, casing = decision
        lemma = form if _is_fixed(form) else self._spellings(form, edit)[casing]
        is_known_pair = (lower(form), lower(lemma)) in self._pairs
        is_sensible = is_known_pair or _DIGIT.findall(lemma) == _DIGIT.findall(form)
        return lemma if is_sensible and lemma == lemma.strip() != BLANK else form

    def _spellings(self, form: str, edit: int) -> tuple[str, ...]:
        apply = self._edits[edit].apply
        return casings(apply(self._respelled(form)), apply(form))

    def _respelled(self, form: str) -> str:
        return lower(form).translate(self._respelling_table)

    def _gold(self, pair: tuple[str, str]) -> tuple[int, int]:
        """The word's right candidate and casing."""
        form, lemma = pair
        edits, lemmas = self._index.fitting(self._respelled(form))
        if lemma == BLANK or _is_fixed(form) or lower(lemma) not in lemmas:
            return NO_LABEL, NO_LABEL
        # A teacher's output has pairs that the treebank lacks.
        edit = self._edit_of_pair.get((lower(form), lower(lemma)))
        choice = lemmas.index(lower(lemma)) if edit is None else edits.index(edit)
        spellings = self._spellings(form, edits[choice])
        return choice, spellings.index(lemma) if lemma in spellings else NO_LABEL

    @cached_property
    def _bonuses(self) -> np.ndarray:
        """By familiarity."""
        steps = [0, self.known_lemma_bonus, self.known_pair_bonus, -np.inf]
        return np.cumsum(steps, dtype=np.float32)

    @cached_property
    def _index(self) -> EditIndex:
        pairs = ((word.translate(self._respelling_table), lemma) for word, lemma in self._pairs)
        return EditIndex(self._edits, pairs)

    @cached_property
    def _lemmas_by_word(self) -> dict[str, dict[str, int]]:
        by_word: dict[str, dict[str, int]] = defaultdict(dict)
        for word, lemma in self._pairs:
            by_word[word][lemma] = _KNOWN_PAIR
        return by_word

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
    def _candidates_of(self) -> Callable[[str], _Candidates]:
        return lru_cache(_REMEMBERED_WORDS)(self._candidates)

    @cached_property
    def _lemma_of(self) -> Callable[[tuple[str, int, int]], str]:
        return lru_cache(_REMEMBERED_WORDS)(self._lemma)

    @cached_property
    def _gold_of(self) -> Callable[[tuple[str, str]], tuple[int, int]]:
        return lru_cache(_REMEMBERED_WORDS)(self._gold)


def _lower_case_pairs(labels: Iterable[str]) -> list[tuple[str, str]]:
    parts = (label.partition("\t") for label in labels)
    return list(dict.fromkeys((lower(form), lower(lemma)) for form, _, lemma in parts))


def _is_fixed(form: str) -> bool:
    return len(form) > _MAX_CHARACTERS or _ADDRESS.search(form) is not None
