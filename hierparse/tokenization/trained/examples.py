"""Training examples: windows of running text, with the features and targets of each character."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from hierparse.tokenization.trained.augmentation import augment, find_inner_stops
from hierparse.tokenization.trained.expansion import find_edits
from hierparse.tokenization.trained.features import Featuriser
from hierparse.tokenization.trained.inventory import (
    Inventory,
    build_lexicon,
    count_sightings,
    without_personal_tokens,
)
from hierparse.tokenization.trained.written import PARAGRAPH_BREAK, Placed, WrittenSentence, lay_out
from hierparse.treebank.layout import BLANK

# The columns of the targets. Predicting the tag teaches the network what words are.
TOKEN_END, SENTENCE_END, EDIT, TAG = range(4)
NO_TARGET = -100

FOLDS = 10

Window = tuple[np.ndarray, np.ndarray]  # features and targets, each (characters, columns)


class Examples:
    """Each tenth of the treebank is read with the lexicon of the other nine.

    With the whole lexicon, every training word would be a known word, and the network would never
    learn what to do with a new one.
    """

    def __init__(self, sentences: Sequence[WrittenSentence], inventory: Inventory) -> None:
        bounds = sorted({len(sentences) * fold // FOLDS for fold in range(FOLDS + 1)})
        self._folds = [sentences[start:end] for start, end in itertools.pairwise(bounds)]
        sightings = [count_sightings(without_personal_tokens(fold)) for fold in self._folds]
        total = sum(sightings, Counter())
        seen = {form for form, _, _ in total}
        inherited = {form: entry for form, entry in inventory.lexicon.items() if form not in seen}
        lexicons = (inherited | build_lexicon(total - own, inventory.tags) for own in sightings)
        self._featurisers = [Featuriser(inventory, lexicon) for lexicon in lexicons]
        self._inner_stops = find_inner_stops([s for s in sentences if s.teaches_words])
        self._edits = {edit: number for number, edit in enumerate(inventory.edits)}
        self._tags = {tag: number for number, tag in enumerate(inventory.tags)}
        self._tags[BLANK] = NO_TARGET

    def windows(self, width: int, random: Random) -> Iterator[Window]:
        """Pass after pass without end, each augmented and cut anew."""
        while True:
            folds = [
                self._encode(augment(fold, self._inner_stops, random), featuriser)
                for fold, featuriser in zip(self._folds, self._featurisers, strict=True)
            ]
            features, targets = (np.concatenate(arrays) for arrays in zip(*folds, strict=True))
            offset = random.randrange(width)
            starts = list(range(offset, offset + len(features), width))
            random.shuffle(starts)
            for start in starts:
                places = np.arange(start, start + width) % len(features)
                yield features[places], targets[places]

    def _encode(self, sentences: list[WrittenSentence], featuriser: Featuriser) -> Window:
        text, placed = lay_out(sentences)
        text += PARAGRAPH_BREAK
        targets = self._targets(placed, len(text))
        ends = [end for _, end, ends_sentence in placed if ends_sentence]
        for sentence, start, end in zip(sentences, [0, *ends], ends, strict=False):
            if not sentence.teaches_words:
                targets[start:end, [TOKEN_END, EDIT]] = NO_TARGET
        return featuriser(text), targets

    def _targets(self, placed: list[Placed], size: int) -> np.ndarray:
        columns = [[NO_TARGET] * size for _ in range(4)]
        for token, end, ends_sentence in placed:
            length = len(token.form)
            start = end - length
            columns[TOKEN_END][start:end] = [0] * (length - 1) + [1]
            columns[SENTENCE_END][end - 1] = ends_sentence
            edits = find_edits(token.form, token.words)
            columns[EDIT][start:end] = [self._edits.get(edit, NO_TARGET) for edit in edits]
            is_split = "".join(token.words) == token.form
            word_end = start
            for word, tag in zip(
                token.words if is_split else [token.form], token.tags, strict=False
            ):
                word_end += len(word)
                columns[TAG][word_end - 1] = self._tags.get(tag, NO_TARGET)
        return np.array(columns, np.int32).T
