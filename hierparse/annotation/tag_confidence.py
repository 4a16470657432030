"""How likely a word's UPOS, features and lemma are to be right: a logistic model of a few clues."""

from collections.abc import Mapping, Sequence

import numpy as np

from hierparse.annotation.codecs.codec import NO_LABEL, Codec, ScoreArray, on_host
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.treebank.sentence import Sentence

CLUES = 6
_MOST_LOG_ODDS = 20.0


def clues_of(
    sentence: Sentence, codecs: Mapping[str, Codec], scores: Mapping[str, ScoreArray]
) -> np.ndarray:
    """(words, clues) of an annotated sentence, given its (words, scores) of each column.

    The clues are a constant, the log odds of the UPOS and of the features, and the lemma's three.
    """
    clues = np.zeros((len(sentence), CLUES))
    clues[:, 0] = 1
    for place, column in enumerate(("upos", "feats"), start=1):
        if isinstance(codec := codecs.get(column), LabelSet):
            of_labels = codec.label_scores(on_host(scores[column][: len(sentence)]).T).T
            chosen = [codec.ids.get(value, NO_LABEL) for value in sentence.column(column)]
            clues[:, place] = _log_odds(of_labels, np.array(chosen))
    if isinstance(lemmas := codecs.get("lemma"), LemmaRules):
        clues[:, 3:] = lemmas.support(sentence)
    return clues


def probabilities(clues: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh((clues * weights).sum(-1) / 2))  # the sigmoid


def _log_odds(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Of each word's chosen label against all others. A label without a score has even odds."""
    leads = scores - np.take_along_axis(scores, chosen[:, None], 1)
    odds = np.exp(leads.astype(np.float64).clip(max=_MOST_LOG_ODDS))
    against = (odds.sum(1) - 1).clip(min=np.exp(-_MOST_LOG_ODDS))
    return np.where(chosen == NO_LABEL, 0, -np.log(against))
