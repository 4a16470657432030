"""Lemmas as two decisions for each word: an edit among those that fit it, and a casing."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from hierparse.codecs.arrays import ScoreArray, beside, on_host
from hierparse.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.codecs.edits import Edit, casings, find_respellings, lower
from hierparse.memo import Memo
from hierparse.treebank.sentence import BLANK, FORM, LEMMA, Sentence

_CASINGS = len(casings("a", "a"))
_UNCHANGED = 0  # the first edit, which fits every word

# A longer word, a URL and an e-mail address are their own lemmas.
_MAX_CHARACTERS = 64
_ADDRESS = re.compile(r"\w://|^www\.|\w@\w+\.\w", re.IGNORECASE)

# An edit that fits a word: where it is among the word's scores, and what decoding adds.
_CANDIDATE = np.dtype([("place", np.int32), ("bonus", np.float32)])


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
        gold = padded_ids([list(map(self._gold_of.__getitem__, row)) for row in pairs])
        places = self._candidates(forms, gold.shape[1])["place"].astype(np.int64)
        return [
            Decisions(gold[..., :1], places[:, :, None]),
            Decisions(gold[..., 1:], np.arange(_CASINGS)),
        ]

    def decode(self, scores: ScoreArray, sentences: Sequence[Sentence]) -> list[list[str]]:
        forms = [sentence.column("form") for sentence in sentences]
        candidates = self._candidates(forms, scores.shape[1])
        places = candidates["place"].astype(np.int64)
        rows, words = np.arange(len(forms))[:, None, None], np.arange(scores.shape[1])[:, None]
        totals = scores[rows, words, places] + beside(scores, candidates["bonus"].copy())
        chosen = np.take_along_axis(places, on_host(totals.argmax(-1))[..., None], -1)[..., 0]
        chosen_casings = on_host(scores[..., :_CASINGS].argmax(-1))
        decisions = map(zip, forms, (chosen - _CASINGS).tolist(), chosen_casings.tolist())
        return [list(map(self._lemma_of.__getitem__, row)) for row in decisions]

    def _candidates(self, forms: Sequence[Sequence[str]], width: int) -> np.ndarray:
        """(sentences, width, candidates), filled up with ones that cannot win."""
        packed = list(map(self._candidates_of.__getitem__, chain.from_iterable(forms)))
        counts = np.zeros((len(forms), width), np.int64)
        is_word = np.arange(width) < np.array(list(map(len, forms)))[:, None]
        counts[is_word] = np.fromiter(map(len, packed), np.int64) // _CANDIDATE.itemsize
        table = np.full((*counts.shape, counts.max()), np.array((NO_LABEL, -np.inf), _CANDIDATE))
        table[..., 0] = _CASINGS + _UNCHANGED, 0  # padding too needs one, or its softmax is NaN
        is_candidate = np.arange(counts.max()) < counts[..., None]
        table[is_candidate] = np.frombuffer(b"".join(packed), _CANDIDATE)
        return table

    def _packed_candidates(self, form: str) -> bytes:
        word, respelled = lower(form), self._respelled(form)
        candidates = [
            (_CASINGS + edit, self._bonus(word, self._edits[edit].apply(respelled)))
            for edit in self._edits_for(form)
        ]
        return np.array(candidates, _CANDIDATE).tobytes()

    def _edits_for(self, form: str) -> list[int]:
        is_fixed = _is_fixed(form)
        return [_UNCHANGED] if is_fixed else sorted(self._fitting_edits(self._respelled(form)))

    def _lemma(self, decision: tuple[str, int, int]) -> str:
        form, edit, casing = decision
        return form if _is_fixed(form) else self._spellings(form, edit)[casing]

    def _spellings(self, form: str, edit: int) -> tuple[str, ...]:
        apply = self._edits[edit].apply
        return casings(apply(self._respelled(form)), apply(form))

    def _respelled(self, form: str) -> str:
        return lower(form).translate(self._respelling_table)

    def _gold(self, pair: tuple[str, str]) -> tuple[int, int]:
        """The word's right candidate and casing."""
        form, lemma = pair
        edit = self._edit_of_pair.get((lower(form), lower(lemma)))
        if edit is None or lemma == BLANK:
            return NO_LABEL, NO_LABEL
        spellings = self._spellings(form, edit)
        casing = spellings.index(lemma) if lemma in spellings else NO_LABEL
        return self._edits_for(form).index(edit), casing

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
    def _candidates_of(self) -> Memo[str, bytes]:
        return Memo(self._packed_candidates)

    @cached_property
    def _lemma_of(self) -> Memo[tuple[str, int, int], str]:
        return Memo(self._lemma)

    @cached_property
    def _gold_of(self) -> Memo[tuple[str, str], tuple[int, int]]:
        return Memo(self._gold)


def _lower_case_pairs(labels: Iterable[str]) -> list[tuple[str, str]]:
    parts = (label.partition("\t") for label in labels)
    return list(dict.fromkeys((lower(form), lower(lemma)) for form, _, lemma in parts))


def _is_fixed(form: str) -> bool:
    return len(form) > _MAX_CHARACTERS or _ADDRESS.search(form) is not None
