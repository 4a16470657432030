"""Chooses a word's UPOS, XPOS and FEATS together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from hierparse.annotation.agreement import Agreement, acting_upos
from hierparse.annotation.codecs.codec import ScoreArray, on_host
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence

# By column, the values that a word must have. A word is a sentence of the batch and a place in it.
Given = dict[tuple[int, int], dict[str, str]]

# A change of UPOS takes the other tags along, whose scores lose about as much again.
_UPOS_WEIGHT = 2.0
# For the tags of an inflected word, where the dictionary says that the word is one.
_INFLECTED_BONUS = 12.0


class TagSets:
    """The combinations that the treebank has of a model's tags."""

    def __init__(
        self, codecs: Sequence[LabelSet], agreement: Agreement | None, lemmas: LemmaRules | None
    ) -> None:
        self.lemmas = lemmas
        self.codecs = {codec.column: codec for codec in codecs}
        self.upos = self.codecs["upos"].labels if "upos" in self.codecs else [BLANK]
        places = [TAG_COLUMNS.index(column) for column in self.codecs]
        seen = (tuple(tags[p] for p in places) for tags in (agreement.tags if agreement else ()))
        self.seen = {
            tags: ids
            for tags in seen
            if None not in (ids := [c.ids.get(tag) for c, tag in zip(codecs, tags, strict=True)])
        }
        self._tags = np.array(list(self.seen), dtype=object)
        self._ids = np.array(list(self.seen.values()))
        self._new_cost = agreement.new_tags_cost if agreement else 0.0
        self.upos_leads = bool(agreement and agreement.upos_leads and "upos" in self.codecs)

    def nearest(
        self, scores: Sequence[np.ndarray], given: Mapping[str, str], is_inflected: bool
    ) -> Sequence[str] | None:
        """The best with the given values, by a word's scores of each column, if it is worth it."""
        totals = np.zeros(len(self.seen))
        for k, (codec, of_column) in enumerate(zip(self.codecs.values(), scores, strict=True)):
            if codec.column in given:
                totals[self._tags[:, k] != given[codec.column]] = -np.inf
            else:
                of_labels = codec.label_scores(of_column)
                totals += of_labels[self._ids[:, k]] - of_labels.max()
        if is_inflected:
            totals += _INFLECTED_BONUS * self._inflecting
        least = -np.inf if given else -self._new_cost
        return self._tags[totals.argmax()] if totals.max() > least else None

    @cached_property
    def _inflecting(self) -> np.ndarray:
        assert self.lemmas is not None
        by_column = (dict(zip(self.codecs, tags, strict=True)) for tags in self.seen)
        return np.array([self.lemmas.inflect(tags) for tags in by_column])


class TagChoice:
    """The tags of one batch. `values` has a row for each sentence, which may run on."""

    def __init__(
        self,
        sets: TagSets,
        scores: Mapping[str, ScoreArray],
        sentences: Sequence[Sentence],
        given: Given,
    ) -> None:
        self._sets, self._scores, self._given = sets, scores, given
        self._lengths = list(map(len, sentences))
        self.values = {c: codec.decode(scores[c], sentences) for c, codec in sets.codecs.items()}
        for word, values in given.items():
            self._set(word, values)
        if not sets.seen:
            return
        for k, rows in enumerate(zip(*self.values.values(), strict=True)):
            for place, tags in zip(range(self._lengths[k]), zip(*rows, strict=True), strict=False):
                if tags not in sets.seen:
                    self._agree((k, place), given.get((k, place), {}))
        for word in self._against(sets.lemmas, sentences) if sets.lemmas else ():
            self._agree(word, given.get(word, {}), is_inflected=True)

    def upos_scores(self, width: int) -> np.ndarray:
        """(sentences, words, UPOS): 0 for the chosen one, and less for those that it could be."""
        if "upos" not in self.values:
            return np.zeros((len(self._lengths), width, 1), np.float32)
        scores, ids = on_host(self._scores["upos"]), self._sets.codecs["upos"].ids
        chosen = np.array([[ids.get(tag, 0) for tag in row] for row in self.values["upos"]])
        lead = scores - np.take_along_axis(scores, chosen[..., None], -1)
        lead = np.minimum(_UPOS_WEIGHT * lead, -0.01).astype(np.float32)
        for word, values in self._given.items():
            if values.keys() & self.values.keys():
                lead[word] = -np.inf
        for k, row in enumerate(self.values.get("feats", ())):
            for place, feats in enumerate(row) if "ExtPos" in "".join(row) else ():
                if (acting := acting_upos("", feats)) in ids:
                    chosen[k, place], lead[k, place] = ids[acting], -np.inf
        np.put_along_axis(lead, chosen[..., None], 0, -1)
        return lead

    def change_upos(self, word: tuple[int, int], upos: int) -> None:
        self._set(word, changed := {"upos": self._sets.upos[upos]})
        self._agree(word, changed)

    def _against(
        self, lemmas: LemmaRules, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[int, int]]:
        """The words that the dictionary takes for inflected, though their tags rule that out."""
        for k, place in lemmas.irregular_words(sentences):
            if lemmas.rule_out_irregular({c: rows[k][place] for c, rows in self.values.items()}):
                yield k, place

    def _agree(
        self, word: tuple[int, int], given: Mapping[str, str], is_inflected: bool = False
    ) -> None:
        scores = [on_host(self._scores[column][word]) for column in self.values]
        of_tags = {column: value for column, value in given.items() if column in self.values}
        if self._sets.upos_leads:
            of_tags.setdefault("upos", self.values["upos"][word[0]][word[1]])
        if (
            self._sets.seen
            and (tags := self._sets.nearest(scores, of_tags, is_inflected)) is not None
        ):
            self._set(word, dict(zip(self.values, tags, strict=True)))

    def _set(self, word: tuple[int, int], values: Mapping[str, str]) -> None:
        for column in values.keys() & self.values.keys():
            self.values[column][word[0]][word[1]] = values[column]
