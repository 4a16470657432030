"""What a group of examples, such as the nouns of a treebank, shows about edits and lemmas."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import itemgetter

from hierparse.annotation.codecs.lemmas.edits import UNCHANGED, Edit, halves_between
from hierparse.annotation.codecs.lemmas.examples import Example, without_xpos

LEAST_SHARE = 0.004
_LONGEST_ENDING, _LONGEST_BEGINNING = 12, 4
_TRUST_IN_SHORTER = 2  # as many words as the shares of one letter less count for
_AFTER_ALL_LETTERS = "\U0010ffff"

Shares = dict[Edit, float]


class EditShares:
    """Each of the `taught` edits has a key: the start of its word, or the end read backwards.

    The more letters a key has in common with a new one, the more its edit counts.
    """

    def __init__(self, taught: Iterable[tuple[str, Edit]]) -> None:
        ordered = sorted(taught, key=itemgetter(0))
        self._keys = [key for key, _ in ordered] + [_AFTER_ALL_LETTERS]
        self._edits = [edit for _, edit in ordered]
        self._shares = {"": {UNCHANGED: 1.0}}
        self._is_constant = all(edit == UNCHANGED for edit in self._edits)

    def of(self, key: str) -> Shares:
        """The edits whose share is at least `LEAST_SHARE`."""
        shares = self._shares[""]
        for size in () if self._is_constant else range(1, len(key) + 1):
            if (longer := self._shares.get(letters := key[:size])) is None:
                first = bisect_left(self._keys, letters)
                if not self._keys[first].startswith(letters):
                    break
                longer = self._shares[letters] = self._counted(letters, first, shares)
            shares = longer
        return shares

    def _counted(self, letters: str, first: int, shorter: Shares) -> Shares:
        taken = self._edits[first : bisect_left(self._keys, letters + _AFTER_ALL_LETTERS, first)]
        counted = Counter(taken).items() if len(taken) > 1 else [(taken[0], 1)]
        # An edit that needs more letters than these says nothing about the words that lack them.
        counts = [(e, n) for e, n in counted if len(e.prefix) + len(e.suffix) <= len(letters)]
        if not counts:
            return shorter
        total = sum([count for _, count in counts]) + _TRUST_IN_SHORTER
        kept = _TRUST_IN_SHORTER / total
        shares = {e: less for e, share in shorter.items() if (less := share * kept) >= LEAST_SHARE}
        for edit, count in counts:
            if (share := shares.get(edit, 0) + count / total) >= LEAST_SHARE:
                shares[edit] = share
        return shares


class WordGroup:
    """Pairs of a word and its lemma. What they show is counted when it is first needed."""

    def __init__(self) -> None:
        self.pairs: dict[tuple[str, str], None] = {}

    def by_ending(self, word: str) -> Shares:
        """What the words that end like this one do to all but their start."""
        return self._endings.of(word[: -_LONGEST_ENDING - 1 : -1])

    def by_beginning(self, word: str) -> Shares:
        """What the words that begin like this one do to their start."""
        return self._beginnings.of(word[:_LONGEST_BEGINNING])

    def ending_of_lemma(self, lemma: str) -> float:
        """The log share of lemmas among the words that end as this lemma does."""
        (lemmas, inflected), share = self._last_letters, 0.3
        for letters in (lemma[-1:], lemma[-2:], lemma[-3:]):
            seen = lemmas.get(letters, 0)
            share = (seen + 2 * share) / (seen + inflected.get(letters, 0) + 2 + (not seen))
        return math.log(share + LEAST_SHARE)

    def last_part(self, lemma: str) -> int:
        """The length of the longest other lemma that this one ends in, as a compound does."""
        for start in range(2, len(lemma) - 2):
            if lemma[start:] in self.lemmas:
                return len(lemma) - start
        return 0

    def lemmas_with_stem_of(self, word: str) -> list[str]:
        """The lemmas that share most of the word, as affixes pile up in more ways than are seen."""
        lemmas, endings = self.lemmas, self._lemma_endings
        for size in range(len(word) - 1, max(1, len(word) - self._longest_cut - 1), -1):
            if (stem := word[:size]) in self._stems:
                return [stem + ending for ending in endings if stem + ending in lemmas]
        return []

    @cached_property
    def lemmas(self) -> set[str]:
        return {lemma for _, lemma in self.pairs}

    @cached_property
    def unchanged(self) -> list[str]:
        return [word for word, lemma in self.pairs if word == lemma]

    @cached_property
    def teachers(self) -> Counter[Edit]:
        """How many lemmas each half of an edit makes. The forms of one verb count only once."""
        made = {(half, lemma) for _, lemma, *halves in self._edits for half in halves}
        return Counter(half for half, _ in made)

    @cached_property
    def _edits(self) -> list[tuple[str, str, Edit, Edit]]:
        return [(word, lemma, *halves_between(word, lemma)) for word, lemma in self.pairs]

    @cached_property
    def _endings(self) -> EditShares:
        return EditShares((word[::-1], rest) for word, _, _, rest in self._edits)

    @cached_property
    def _beginnings(self) -> EditShares:
        return EditShares((word, start) for word, _, start, _ in self._edits)

    @cached_property
    def _lemma_endings(self) -> list[str]:
        counts = Counter(rest.new_suffix for *_, rest in self._edits if rest.new_suffix)
        return ["", *(ending for ending, _ in counts.most_common(4))]

    @cached_property
    def _longest_cut(self) -> int:
        """How many letters a word may lose. Only one in a hundred of these loses more."""
        cuts = sorted(len(rest.suffix) for *_, rest in self._edits)
        return cuts[len(cuts) * 99 // 100] if cuts else 0

    @cached_property
    def _stems(self) -> set[str]:
        return {lemma.removesuffix(end) for lemma in self.lemmas for end in self._lemma_endings}

    @cached_property
    def _last_letters(self) -> list[Counter[str]]:
        inflected = {word for word, _ in self.pairs} - self.lemmas
        return [
            Counter([word[start:] for word in words for start in (-1, -2, -3)])
            for words in (self.lemmas, inflected)
        ]


class WordGroups:
    """The regular `examples`: all of them, by UPOS, by all tags, and by word."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self.all = WordGroup()
        self.by_upos: dict[str, WordGroup] = defaultdict(WordGroup)
        self.by_tags: dict[tuple[str, str], WordGroup] = defaultdict(WordGroup)
        self.by_word: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for example in examples:
            if example.is_regular:
                word, lemma, upos, details = example
                pair = word, lemma
                self.all.pairs[pair] = self.by_upos[upos].pairs[pair] = None
                self.by_tags[upos, details].pairs[pair] = None
                # A model may predict no XPOS, though its treebank has them.
                self.by_tags[upos, without_xpos(details)].pairs[pair] = None
                self.by_word[word].add((lemma, upos))
