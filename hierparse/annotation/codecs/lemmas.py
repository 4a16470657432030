"""Lemmas from a word, its tags and the network's scores of edits and casings."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from hierparse.annotation.codecs.codec import (
    NO_LABEL,
    NOTHING_CHOSEN,
    Chosen,
    Codec,
    Decisions,
    ScoreArray,
    on_host,
    padded_ids,
)
from hierparse.annotation.codecs.edits import Edit, EditIndex, casings, find_respellings
from hierparse.annotation.codecs.lemma_evidence import Clues, Evidence, Example, edit_between
from hierparse.annotation.codecs.lemma_weights import ANY_UPOS, Weights, fit_weights
from hierparse.annotation.featuriser import input_column, is_address
from hierparse.tokenization.normalization import lower
from hierparse.tokenization.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    TAG_COLUMNS,
    UPOS,
    XPOS,
    Sentence,
)

_CASINGS = len(casings("a", "a"))
_MAX_CHARACTERS = 64  # a longer word is its own lemma, as an address is
_REMEMBERED_WORDS = 50_000
# No scores of a network make up for so much evidence, so they need not be looked at.
_HOPELESS = 10.0
_KNOWN_SPELLING_BONUS = 2.0
_NETWORK_WEIGHT = 0.5


class _Option(NamedTuple):
    """`place` is that of its edit among a word's scores, if the network has one for it."""

    prior: float
    place: int | None
    spellings: list[tuple[float, int, str]]  # each with its prior and its casing


@dataclass(frozen=True)
class LemmaRules(Codec):
    """A word's scores are those of the casings, and then those of the `edits`.

    Each of the `labels` is an `Example`, with tabs between its fields. `respellings` apply before
    any edit. `weights` are those of the clues, among which is the dictionary of `language`.
    `casing_counts` say how many words of a shape and a UPOS took each casing. An edit that
    the network lacks, such as a dictionary's, trails its favourite by `unscored_cost`.
    """

    kind = "lemma_rules"

    edits: Sequence[Sequence[Any]]
    respellings: dict[str, str]
    weights: Weights
    casing_counts: dict[str, list[int]] = field(default_factory=dict)
    unscored_cost: float = 1.0
    cuts: Sequence[str] = ()
    language: str | None = None

    @classmethod
    def entries(cls, sentence: Sentence, column: str) -> Iterable[str]:
        parts = [word for word in sentence.words if word[DEPREL] == "goeswith"]
        broken = {word[place] for word in parts for place in (ID, HEAD)}
        for word in sentence.words:
            form, lemma, details = plain(word[FORM]), word[LEMMA], f"{word[XPOS]} {word[FEATS]}"
            if "CorrectForm=" in word[MISC] and "Typo=Yes" not in details:
                details += "|Typo=Yes"
            if (
                lemma != BLANK
                and word[ID] not in broken
                and not _is_fixed(form)
                and not is_address(lemma)
            ):
                yield "\t".join(Example(form, lemma, word[UPOS], details))

    @classmethod
    def learn(cls, column: str, labels: Sequence[str], has_upos: bool) -> "LemmaRules | None":
        examples = _read_examples(labels)
        if not examples:
            return None
        pairs = dict.fromkeys((lower(e.form), lower(e.lemma)) for e in examples if e.is_regular)
        draft = cls(column, labels, [], find_respellings(list(pairs)), {})
        # The network tells apart the lemmas of one word too, however rare their edits are.
        lemmas_of = defaultdict(list)
        for word, lemma, _, _ in draft._lower_case:
            lemmas_of[word].append(lemma)
        rivals = ((w, lemma) for w, own in lemmas_of.items() if len(set(own)) > 1 for lemma in own)
        edits = [*draft._evidence.reachable_edits(), *(edit_between(*pair) for pair in rivals)]
        learned = replace(
            draft, edits=[*dict.fromkeys(edits)], casing_counts=draft._count_casings()
        )
        return learned._weighed_for(None)

    def for_language(self, language: str | None) -> "LemmaRules":
        return self if language == self.language else self._weighed_for(language)

    def _weighed_for(self, language: str | None) -> "LemmaRules":
        return replace(self, language=language, weights=fit_weights(self._lower_case, language))

    def __len__(self) -> int:
        return _CASINGS + len(self.edits)

    def score_names(self) -> list[Hashable]:
        return [*range(_CASINGS), *self._places]

    def annotated(self, sentence: Sentence) -> list[str | None]:
        return [None if lemma == BLANK else lemma for lemma in sentence.column(self.column)]

    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]:
        found = [
            list(map(self._target_of, sentence.column("form"), sentence.column(self.column)))
            for sentence in sentences
        ]
        gold = padded_ids([[right for right, _ in row] for row in found])
        # Padding too needs an option, or its softmax is NaN.
        options = np.full((*gold.shape[:2], 1, max(len(p) for r in found for _, p in r)), NO_LABEL)
        options[..., 0] = _CASINGS
        for of_sentence, row in zip(options, found, strict=True):
            for of_word, (_, places) in zip(of_sentence, row, strict=False):
                of_word[0, : len(places)] = places
        return [Decisions(gold[..., :1], options), Decisions(gold[..., 1:], np.arange(_CASINGS))]

    def decode(
        self, scores: ScoreArray, sentences: Sequence[Sentence], chosen: Chosen = NOTHING_CHOSEN
    ) -> list[list[str]]:
        results = []
        for k, (sentence, rows) in enumerate(zip(sentences, on_host(scores), strict=True)):
            tags = (chosen[c][k] if c in chosen else sentence.column(c) for c in TAG_COLUMNS)
            found = map(self._options_of, input_column(sentence, "form"), *tags)
            results.append(
                [o if isinstance(o, str) else self._best(o, rows[w]) for w, o in enumerate(found)]
            )
        return results

    def _best(self, options: Sequence[_Option], word_scores: np.ndarray) -> str:
        score = word_scores.item
        highest = max((score(o.place) for o in options if o.place is not None), default=0.0)
        best = -math.inf, ""
        for prior, place, spellings in options:
            of_edit = highest - self.unscored_cost if place is None else score(place)
            for of_casing, casing, spelling in spellings:
                total = prior + _NETWORK_WEIGHT * of_edit + of_casing + score(casing)
                best = max(best, (total, spelling))
        return best[1]

    def _options(self, written: str, upos: str, xpos: str, feats: str) -> str | list[_Option]:
        """A word's lemma, or if the network has a say, its options."""
        form, details = plain(written), f"{xpos} {feats}"
        if _is_fixed(form):
            return form
        if not (word := self._respelled(lower(form))):
            return form
        known = self._known(form, upos, details)
        if exact := list(dict.fromkeys(e.lemma for e in known if e.form == form)):
            if len(exact) == 1:
                return exact[0]
            options = [self._known_option(form, lemma, rank) for rank, lemma in enumerate(exact)]
        else:
            lemmas = dict.fromkeys((lower(example.lemma) for example in known), 0.0)
            lemmas = lemmas or self._weighed_candidates(word, upos, details)
            least = max(lemmas.values()) - _HOPELESS
            options = [
                _Option(prior, self._place(word, lemma), self._spellings(form, lemma, upos))
                for lemma, prior in lemmas.items()
                if prior > least
            ]
        possible = {spelling for option in options for _, _, spelling in option.spellings}
        return possible.pop() if len(possible) == 1 else options

    def _known(self, form: str, upos: str, details: str) -> list[Example]:
        """The treebank's words that are most like this one, if any has its spelling and UPOS."""
        alike = self._examples_of.get(self._respelled(lower(form)), [])
        known = [e for e in alike if e.upos == upos or (e.upos and upos == BLANK)]
        known = [e for e in known if e.is_regular or e.details == details] or known
        known = [e for e in known if e.form == form] or known
        return [e for e in known if e.details == details] or known

    def _known_option(self, form: str, lemma: str, rank: int) -> _Option:
        """The more frequent lemma comes first."""
        spellings = self._casings(form, lower(lemma))
        casing = spellings.index(lemma) if lemma in spellings else 0
        place = self._place(self._respelled(lower(form)), lower(lemma))
        return _Option(-float(rank), place, [(0.0, casing, lemma)])

    def _weighed_candidates(self, word: str, upos: str, details: str) -> dict[str, float]:
        named = self.weights.get(upos) or self.weights[ANY_UPOS]
        weights = [named.get(clue, 0.0) for clue in Clues._fields]
        candidates = self._evidence.candidates(word, upos, details)
        return {lemma: sum(map(mul, weights, clues)) for lemma, clues in candidates.items()}

    def _spellings(self, form: str, lemma: str, upos: str) -> list[tuple[float, int, str]]:
        """Words of this shape and UPOS show how a lemma is cased."""
        spellings = self._casings(form, lemma)
        counts = self.casing_counts.get(f"{_shape(form)} {upos}", [0] * _CASINGS)
        priors = [
            math.log(counts[spellings.index(spelling)] + 0.1)
            + _KNOWN_SPELLING_BONUS * ((spelling, upos) in self._spelled_lemmas)
            for spelling in spellings
        ]
        most = max(priors)
        found = zip((prior - most for prior in priors), range(_CASINGS), spellings, strict=True)
        return [spelling for spelling in found if spelling[0] > -_HOPELESS / 2]

    def _count_casings(self) -> dict[str, list[int]]:
        seen: dict[str, list[int]] = defaultdict(lambda: [0] * _CASINGS)
        for form, lemma, upos in dict.fromkeys(example[:3] for example in self._examples):
            if self._respelled(form) and lemma in (spellings := self._casings(form, lower(lemma))):
                seen[f"{_shape(form)} {upos}"][spellings.index(lemma)] += 1
        return dict(seen)

    def _casings(self, form: str, lemma: str) -> tuple[str, ...]:
        edit = edit_between(self._respelled(lower(form)), lemma)
        return casings(lemma, edit.apply(self._respelled(form)))

    def _respelled(self, form: str) -> str:
        return form.translate(self._respelling_table)

    def _scored_lemmas(self, word: str) -> dict[str, int]:
        """What the network chooses among, each with the place of its score."""
        places: dict[str, int] = {}
        for edit in self._index.fitting(word):
            lemma = edit.apply(word)
            if lemma not in places or edit == edit_between(word, lemma):
                places[lemma] = self._places[edit]
        return places

    def _place(self, word: str, lemma: str) -> int | None:
        return self._scored_lemmas_of(word).get(lemma)

    def _target(self, written: str, lemma: str) -> tuple[tuple[int, int], list[int]]:
        """The word's right option and casing, and the places of its options."""
        form = plain(written)
        word = self._respelled(lower(form))
        if lemma == BLANK or _is_fixed(form) or not word:
            return (NO_LABEL, NO_LABEL), [_CASINGS]
        places, spellings = self._scored_lemmas_of(word), self._casings(form, lower(lemma))
        right = list(places).index(lower(lemma)) if lower(lemma) in places else NO_LABEL
        casing = spellings.index(lemma) if lemma in spellings else NO_LABEL
        return (right, casing), list(places.values())

    @cached_property
    def _examples(self) -> list[Example]:
        return _read_examples(self.labels)

    @cached_property
    def _lower_case(self) -> list[Example]:
        lowered = (
            Example(self._respelled(lower(form)), lower(lemma), upos, details)
            for form, lemma, upos, details in self._examples
        )
        return [example for example in lowered if example.form]

    @cached_property
    def _examples_of(self) -> dict[str, list[Example]]:
        by_word = defaultdict(list)
        for example in self._examples:
            by_word[self._respelled(lower(example.form))].append(example)
        return by_word

    @cached_property
    def _spelled_lemmas(self) -> set[tuple[str, str]]:
        return {(example.lemma, example.upos) for example in self._examples}

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._lower_case, self.language, self.cuts)

    @cached_property
    def _places(self) -> dict[Edit, int]:
        return {Edit.from_fields(edit): place for place, edit in enumerate(self.edits, _CASINGS)}

    @cached_property
    def _index(self) -> EditIndex:
        return EditIndex(self._places)

    @cached_property
    def _respelling_table(self) -> dict[int, str]:
        capitals = {old.upper(): new.upper() for old, new in self.respellings.items()}
        both = capitals | self.respellings
        return {ord(old): new for old, new in both.items() if len(old) == 1 >= len(new)}

    @cached_property
    def _options_of(self) -> Callable[[str, str, str, str], str | list[_Option]]:
        return lru_cache(_REMEMBERED_WORDS)(self._options)

    @cached_property
    def _scored_lemmas_of(self) -> Callable[[str], dict[str, int]]:
        return lru_cache(_REMEMBERED_WORDS)(self._scored_lemmas)

    @cached_property
    def _target_of(self) -> Callable[[str, str], tuple[tuple[int, int], list[int]]]:
        return lru_cache(_REMEMBERED_WORDS)(self._target)


def _read_examples(labels: Iterable[str]) -> list[Example]:
    """Those of format 2 are not yet in the plain view, and may hold an address."""
    examples = (label.split("\t") for label in labels)
    return [
        Example(plain(f), lemma, *tags) for f, lemma, *tags in examples if not is_address(lemma)
    ]


def _shape(form: str) -> str:
    return "".join("aA"[part != part.lower()] for part in (form[:1], form[1:]))


def _is_fixed(form: str) -> bool:
    return len(form) > _MAX_CHARACTERS or is_address(form)
