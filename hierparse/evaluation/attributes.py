"""The five attributes of a treebank in Liu et al., section 6.1, and the projective ceiling."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from hierparse.annotation.decoding import decode
from hierparse.errors import HierparseError
from hierparse.evaluation.scores import forms_in, percentage, vocabulary
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import FORM, UPOS, Sentence
from hierparse.treebank.trees import gold_heads, has_tree, nonprojective_arcs

ATTRIBUTES = {
    "training_size": "training size (log10 words)",
    "word_entropy": "word entropy (bits)",
    "nonprojectivity": "non-projective arcs (%)",
    "polysemy_rate": "polysemous words (%)",
    "unknown_rate": "unknown words (%)",
}

GAINS = {
    "UPOS_gain": "UPOS gain",
    "UPOS_error_reduction": "UPOS error reduction (%)",
    "LAS_gain": "LAS gain",
    "LAS_error_reduction": "LAS error reduction (%)",
}


def treebank_attributes(
    train: Sequence[Sentence], test: Sequence[Sentence] = ()
) -> dict[str, float | None]:
    """Rates count running words. All but `unknown_rate` describe `train`."""
    counts = Counter(word[FORM] for sentence in train for word in sentence.words)
    if not (words := counts.total()):
        raise HierparseError("the training file has no sentences")
    crossing = [arc for s in train if has_tree(s) for arc in nonprojective_arcs(gold_heads(s))]
    known = forms_in(test, vocabulary(train))
    return {
        "training_size": math.log10(words),
        "word_entropy": sum(n / words * math.log2(words / n) for n in counts.values()),
        "nonprojectivity": percentage(sum(crossing), len(crossing)),
        "polysemy_rate": percentage(sum(counts[form] for form in polysemous_forms(train)), words),
        "unknown_rate": percentage((~known).sum(), len(known)),
    }


def polysemous_forms(train: Sequence[Sentence]) -> set[str]:
    """The forms that occur with more than one UPOS."""
    tags = defaultdict(set)
    for sentence in train:
        for word in sentence.words:
            tags[word[FORM]].add(word[UPOS])
    return {form for form, seen in tags.items() if len(seen - {BLANK}) > 1}


def projective_ceiling(sentences: Sequence[Sentence]) -> float | None:
    """The best UAS that single-root projective trees can reach on these gold trees."""
    reachable = words = 0
    for sentence in filter(has_tree, sentences):
        heads, size = gold_heads(sentence), len(sentence)
        is_gold = np.zeros((1, size + 1, size + 1))
        is_gold[0, range(1, size + 1), heads] = 1
        reachable += int((decode(is_gold, [size], "eisner")[0, 1:] == heads).sum())
        words += size
    return percentage(reachable, words)
