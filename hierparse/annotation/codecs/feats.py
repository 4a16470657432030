"""FEATS as whole strings and as single features at once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hierparse.annotation.codecs.codec import (
    NO_LABEL,
    NOTHING_CHOSEN,
    Chosen,
    Decisions,
    ScoreArray,
    largest,
    on_host,
)
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

_ABSENT = ""


@dataclass(frozen=True)
class FeatureSet(LabelSet):
    """A word's scores are those of the whole `labels`, and then those of each feature's values.

    Whole strings keep a word's features consistent. Single features learn from every combination
    that has them, and can make one that training lacks.

    whole_weight: how much a string's own score counts beside those of its features.
    new_combination_cost: by how much a new combination's features must beat those of any string.
    """

    kind = "features"

    whole_weight: float = 1.0
    new_combination_cost: float = 2.0

    def __len__(self) -> int:
        return len(self.labels) + len(self._values)

    def score_names(self) -> list[Hashable]:
        values = [(name, value) for name, options in self._features.items() for value in options]
        return [*self.labels, *values]

    def targets(self, sentences: Sequence[Sentence]) -> list[Decisions[np.ndarray]]:
        whole = self.gold_ids(sentences)[..., None]
        single = np.where(whole == NO_LABEL, NO_LABEL, self._choices[whole[..., 0]])
        return [Decisions(whole, np.arange(len(self.labels))), Decisions(single, self._options)]

    def label_scores(self, scores: np.ndarray) -> np.ndarray:
        by_features = self._over_absence(scores)[self._values_of_labels].sum(0)
        return np.asarray(by_features + self.whole_weight * scores[: len(self.labels)])

    def decode(
        self, scores: ScoreArray, sentences: Sequence[Sentence], chosen: Chosen = NOTHING_CHOSEN
    ) -> list[list[str]]:
        by_score = scores.reshape(-1, len(self)).T  # (scores, words)
        leads = self._over_absence(by_score)
        # A product of matrices would wake numpy's own threads, which then spin on our cores.
        by_features = sum(leads[values] for values in self._values_of_labels)  # (labels, words)
        totals = by_features + self.whole_weight * by_score[: len(self.labels)]
        results = self._labels[on_host(totals.argmax(0))]
        # (features, options, words). A feature with few options repeats its first.
        options = np.where(self._options == NO_LABEL, self._options[:, :1], self._options)
        by_option = leads[options - len(self.labels)]
        lead = largest(by_option, 1).sum(0) - largest(by_features, 0)
        is_new = lead > self.new_combination_cost
        choices = on_host(by_option[..., is_new].argmax(1)).T
        results[on_host(is_new)] = list(map(self._combination, choices))
        return list(results.reshape(tuple(scores.shape[:2])).tolist())

    def _over_absence(self, scores: ScoreArray) -> ScoreArray:
        """(values, ...): by how much each value beats the absence of its feature."""
        return scores[np.arange(len(self.labels), len(self))] - scores[self._absences]

    def _combination(self, choices: np.ndarray) -> str:
        values = zip(self._features.values(), choices, strict=True)
        return "|".join(options[choice] for options, choice in values if choice) or BLANK

    @cached_property
    def _features(self) -> dict[str, list[str]]:
        """Each feature's options, such as `Case=Nom`, after its absence, in the order of UD."""
        features: dict[str, list[str]] = {}
        for value in sorted({v for label in self.labels for v in _split(label).values()}):
            features.setdefault(_name(value), [_ABSENT]).append(value)
        return {name: features[name] for name in sorted(features, key=lambda n: f"{n.lower()}=")}

    @cached_property
    def _values(self) -> list[str]:
        return [value for options in self._features.values() for value in options]

    @cached_property
    def _options(self) -> np.ndarray:
        """(features, options): where each option is among a word's scores."""
        sizes = np.array(list(map(len, self._features.values())))
        options = np.full((len(sizes), sizes.max()), NO_LABEL)
        options[np.arange(sizes.max()) < sizes[:, None]] = np.arange(len(self.labels), len(self))
        return options

    @cached_property
    def _choices(self) -> np.ndarray:
        """(labels, features): the option that each label takes."""
        return np.array(
            [
                [
                    options.index(given.get(name, _ABSENT))
                    for name, options in self._features.items()
                ]
                for given in map(_split, self.labels)
            ]
        )

    @cached_property
    def _values_of_labels(self) -> np.ndarray:
        """(most features, labels): the values that each label has, filled up with absences."""
        taken = self._options[np.arange(len(self._options)), self._choices] - len(self.labels)
        present_first = np.argsort(self._choices == 0, axis=1, kind="stable")
        most = np.count_nonzero(self._choices, axis=1).max()
        return np.take_along_axis(taken, present_first[:, :most], 1).T

    @cached_property
    def _absences(self) -> np.ndarray:
        """(values,): where the absence of each value's feature is among a word's scores."""
        return np.repeat(self._options[:, 0], (self._options != NO_LABEL).sum(1))


def _split(label: str) -> dict[str, str]:
    return {_name(value): value for value in label.split("|") if value not in (BLANK, _ABSENT)}


def _name(value: str) -> str:
    return value.partition("=")[0]
