"""Lemmas from a word, its tags and the network's scores of edits and casings."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import compress, count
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
from hierparse.annotation.codecs.lemmas.casing import Casings, count_casings
from hierparse.annotation.codecs.lemmas.evidence import Clues, Dictionary, Evidence
from hierparse.annotation.codecs.lemmas.examples import (
    LemmaExamples,
    details_of,
    examples_in,
    is_fixed,
)
from hierparse.annotation.codecs.lemmas.scored_edits import ScoredEdits, choose_edits
from hierparse.annotation.codecs.lemmas.spelling import CASINGS, Spelling, find_respellings
from hierparse.annotation.codecs.lemmas.weights import (
    ANY_UPOS,
    USUAL_WEIGHTS,
    Weights,
    fit_weights,
)
from hierparse.annotation.codecs.lemmas.word_groups import WordGroups
from hierparse.annotation.featuriser import input_column
from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.normalization import lower
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence

_REMEMBERED_WORDS = 50_000
# The dictionary may overrule tags if it calls fewer of their uninflected words irregular.
_SELDOM = 0.025
# A network is overconfident about new words, so its doubt of an edit counts only up to here.
_MOST_DOUBT = 10.0


class _Option(NamedTuple):
    """A lemma as it is written, the sum of its clues, and the places of its scores."""

    lemma: str
    evidence: float
    edit: int | None
    casing: int


@dataclass(frozen=True)
class LemmaRules(Codec):
    """A word's scores are those of the casings, and then those of the `edits`.

    labels: the `Example`s, with tabs between their fields.
    respellings: see `Spelling`.
    weights: those of the `Clues`, some of which come from the dictionary of `language`.
    casing_counts: see `count_casings`.
    unscored_cost: by how much a lemma that the network has no score for trails its favourite.
    network_weight: that of the network's score of an edit, which is one more clue.
    """

    kind = "lemma_rules"

    edits: Sequence[Sequence[Any]]
    respellings: dict[str, str]
    weights: Weights
    casing_counts: dict[str, list[int]] = field(default_factory=dict)
    unscored_cost: float = 1.0
    language: str | None = None
    network_weight: float = 0.3

    @classmethod
    def entries(cls, sentence: Sentence, column: str) -> Iterable[str]:
        return map("\t".join, examples_in(sentence))

    @classmethod
    def learn(
        cls, column: str, labels: Sequence[str], has_upos: bool, language: str | None = None
    ) -> "LemmaRules | None":
        if not labels:
            return None
        return cls.for_training(column, labels).with_examples(
            labels, language if has_upos else None
        )

    @classmethod
    def for_training(cls, column: str, labels: Sequence[str]) -> "LemmaRules":
        """A codec with only what a network is trained on: the `edits` and the `respellings`."""
        regular = (e[:2] for e in LemmaExamples(labels, {}).lower_case if e.is_regular)
        respellings = find_respellings(list(dict.fromkeys(regular)))
        edits = choose_edits(LemmaExamples(labels, respellings).lower_case)
        return cls(column, [], edits, respellings, {ANY_UPOS: {}})

    def with_examples(self, labels: Sequence[str], language: str | None) -> "LemmaRules":
        """A codec with the same scores, which chooses lemmas by these examples."""
        examples = LemmaExamples(labels, self.respellings)
        weights, casings = fit_weights(examples, language), count_casings(examples)
        return replace(
            self, labels=labels, weights=weights, casing_counts=casings, language=language
        )

    def for_language(self, language: str | None) -> "LemmaRules":
        if language == self.language or not self._examples.has_tags:
            return self
        return self.with_examples(self.labels, language)

    def __len__(self) -> int:
        return CASINGS + len(self.edits)

    def score_names(self) -> list[Hashable]:
        return [*range(CASINGS), *self._scored.places]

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
        options[..., 0] = CASINGS
        for of_sentence, row in zip(options, found, strict=True):
            for of_word, (_, places) in zip(of_sentence, row, strict=False):
                of_word[0, : len(places)] = places
        return [Decisions(gold[..., :1], options), Decisions(gold[..., 1:], np.arange(CASINGS))]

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

    def support(self, sentence: Sentence) -> list[tuple[bool, bool, bool]]:
        """What speaks for each word's lemma: the treebank, the dictionary, and being unchanged."""
        columns = input_column(sentence, "form"), sentence.column("lemma"), sentence.column("upos")
        return list(map(self._support_of, *columns))

    def _support(self, written: str, lemma: str, upos: str) -> tuple[bool, bool, bool]:
        form, dictionary = plain(written), dictionary_of(self.language or "")
        is_seen = any(e.lemma == lemma for e in self._examples.most_like(form, upos, ""))
        is_offered = lemma in (dictionary.get(form), dictionary.get(lower(form)))
        return is_seen, is_offered, lemma == form

    def irregular_words(self, sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
        """The places of new words that the dictionary knows to be inflected, as *geese* is."""
        for k, sentence in enumerate(sentences if self.language else ()):
            found = map(self._is_irregular_of, input_column(sentence, "form"))
            yield from ((k, place) for place in compress(count(), found))

    def inflect(self, tags: Mapping[str, str]) -> bool:
        """Whether most words with these tags differ from their lemmas."""
        return self._evidence.share_unchanged(*self._upos_and_details(tags)) < 0.5

    def rule_out_irregular(self, tags: Mapping[str, str]) -> bool:
        """Whether these are tags of uninflected words, about which the dictionary mostly agrees."""
        if self.inflect(tags):
            return False
        return self._evidence.share_irregular(*self._upos_and_details(tags)) < _SELDOM

    def _upos_and_details(self, tags: Mapping[str, str]) -> tuple[str, str]:
        upos, xpos, feats = (tags.get(column, BLANK) for column in TAG_COLUMNS)
        return upos, self._details(xpos, feats)

    def _details(self, xpos: str, feats: str) -> str:
        """A student may predict XPOS, though the examples that it has from its teacher lack it."""
        return details_of(xpos if self._examples.has_xpos else BLANK, feats)

    def _is_irregular(self, written: str) -> bool:
        form = plain(written)
        is_new = form.isalpha() and form.islower() and not self._examples.has_tagged(form)
        return is_new and self._evidence.is_irregular(self._examples.word(form))

    def _best(self, options: Sequence[_Option], word_scores: np.ndarray) -> str:
        score = word_scores.item
        highest = max([score(o.edit) for o in options if o.edit is not None], default=0.0)

        def total(option: _Option) -> float:
            doubt = self.unscored_cost if option.edit is None else highest - score(option.edit)
            of_edit = self.network_weight * min(doubt, _MOST_DOUBT)
            return option.evidence - of_edit + score(option.casing)

        return max(options, key=total).lemma

    def _options(self, written: str, upos: str, xpos: str, feats: str) -> str | list[_Option]:
        """A word's lemma, or if the network has a say, its options."""
        form, details = plain(written), self._details(xpos, feats)
        word = self._spelling.word(form)
        if is_fixed(form) or not word:
            return form
        known = self._examples.most_like(form, upos, details)
        if exact := list(dict.fromkeys([e.lemma for e in known if e.form == form])):
            if len(exact) == 1:
                return exact[0]
            # All quotation marks have one plain form, and so share their lemmas.
            if written in exact and (written != form or upos == "PUNCT"):
                return written
            return [self._known_option(form, lemma, rank) for rank, lemma in enumerate(exact)]
        if known:
            lemmas = {self._spelling.lemma(example.lemma): 0.0 for example in known}
        else:
            lemmas = self._weighed_candidates(word, upos, details)
        options = []
        for lemma, evidence in lemmas.items():
            # A single lemma needs no score of its edit, which takes long to find.
            edit = self._scored.place_of(word, lemma) if len(lemmas) > 1 else None
            for spelling, of_casing, casing in self._casings.likely(form, lemma, upos):
                options.append(_Option(spelling, evidence + of_casing, edit, casing))
        return options if len(options) > 1 else options[0].lemma

    def _known_option(self, form: str, lemma: str, rank: int) -> _Option:
        """The more frequent lemma comes first."""
        made = self._spelling.lemma(lemma)
        spellings = self._spelling.casings(form, made)
        edit = self._scored.place_of(self._spelling.word(form), made)
        return _Option(lemma, -rank, edit, spellings.index(lemma) if lemma in spellings else 0)

    def _weighed_candidates(self, word: str, upos: str, details: str) -> dict[str, float]:
        """The lemmas that the network's scores could let win, each with the sum of its clues."""
        if obvious := self._evidence.obvious_lemma(word, upos, details):
            return {obvious: 0.0}
        weights = self._weights_by_upos.get(upos) or self._weights_by_upos[ANY_UPOS]
        candidates = self._evidence.candidates(word, upos, details)
        sums = {lemma: sum(map(mul, weights, clues)) for lemma, clues in candidates.items()}
        least = max(sums.values()) - self.network_weight * _MOST_DOUBT
        return {lemma: total for lemma, total in sums.items() if total >= least}

    def _target(self, written: str, lemma: str) -> tuple[tuple[int, int], list[int]]:
        """The word's right option and casing, and the places of its options."""
        form = plain(written)
        word, made = self._spelling.word(form), self._spelling.lemma(lemma)
        if lemma == BLANK or is_fixed(form) or not word:
            return (NO_LABEL, NO_LABEL), [CASINGS]
        places, spellings = self._scored_lemmas_of(word), self._spelling.casings(form, made)
        option = made if made in places else None
        right = list(places).index(option) if option in places else NO_LABEL
        casing = spellings.index(lemma) if lemma in spellings else NO_LABEL
        return (right, casing), list(places.values())

    @cached_property
    def _examples(self) -> LemmaExamples:
        return LemmaExamples(self.labels, self.respellings)

    @cached_property
    def _evidence(self) -> Evidence:
        examples = self._examples
        dictionary = Dictionary(self.language, self._spelling, examples.capitalised_upos)
        return Evidence(examples.lower_case, WordGroups(examples.borrowed), dictionary)

    @cached_property
    def _weights_by_upos(self) -> dict[str, list[float]]:
        return {
            upos: [(named or USUAL_WEIGHTS).get(clue, 0.0) for clue in Clues._fields]
            for upos, named in self.weights.items()
        }

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.respellings)

    @cached_property
    def _casings(self) -> Casings:
        return Casings(self._examples, self.casing_counts)

    @cached_property
    def _scored(self) -> ScoredEdits:
        return ScoredEdits(self.edits)

    @cached_property
    def _options_of(self) -> Callable[[str, str, str, str], str | list[_Option]]:
        return lru_cache(_REMEMBERED_WORDS)(self._options)

    @cached_property
    def _scored_lemmas_of(self) -> Callable[[str], dict[str | None, int]]:
        return lru_cache(_REMEMBERED_WORDS)(self._scored.options)

    @cached_property
    def _is_irregular_of(self) -> Callable[[str], bool]:
        return lru_cache(_REMEMBERED_WORDS)(self._is_irregular)

    @cached_property
    def _support_of(self) -> Callable[[str, str, str], tuple[bool, bool, bool]]:
        return lru_cache(_REMEMBERED_WORDS)(self._support)

    @cached_property
    def _target_of(self) -> Callable[[str, str], tuple[tuple[int, int], list[int]]]:
        return lru_cache(_REMEMBERED_WORDS)(self._target)


def looked_up_lemmas(sentences: Sequence[Sentence], chosen: Chosen) -> list[list[str]]:
    """Lemmas from the dictionary alone, for a batch in a language without a treebank."""
    dictionary = dictionary_of(sentences[0].language)

    def lemma(written: str, upos: str) -> str:
        form = plain(written)
        if upos == "PROPN" or is_fixed(form):
            return dictionary.get(form, form) if form[0].isupper() else form
        return dictionary.get(lower(form)) or dictionary.get(form) or lower(form)

    tags = chosen.get("upos") or [sentence.column("upos") for sentence in sentences]
    pairs = zip(sentences, tags, strict=True)
    return [list(map(lemma, input_column(s, "form"), upos)) for s, upos in pairs]
