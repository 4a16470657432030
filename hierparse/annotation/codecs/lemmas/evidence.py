"""The lemmas that a new word could have, and what a treebank and a dictionary say for each."""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hierparse.annotation.codecs.lemmas.edits import UNCHANGED, Edit, halves_between
from hierparse.annotation.codecs.lemmas.examples import Example
from hierparse.annotation.codecs.lemmas.morphemes import Morphemes, are_joined
from hierparse.annotation.codecs.lemmas.shares import LEAST_SHARE, EditShares
from hierparse.annotation.codecs.lemmas.spelling import Spelling, without_vowel_marks
from hierparse.languages.dictionaries import dictionary_of
from hierparse.treebank.layout import BLANK

# An edit is well attested if so many lemmas teach it, and such a share of similar words takes it.
_MIN_TEACHERS, _MIN_SHARE = 3, 0.01
_DIGIT = re.compile(r"\d")
_BEFORE_MARK = re.compile(r"(\w.*)([^\w\s])[^\W\d]+")


class Clues(NamedTuple):
    """The evidence for one candidate. Shares and counts are logarithms."""

    # The share of its edit among the words that end or begin alike: all, or those with these tags.
    ending: float
    ending_and_upos: float
    ending_and_tags: float
    beginning_and_upos: float
    beginning_and_tags: float
    # The edit itself.
    teachers: float
    is_unchanged: bool
    change_by_tags: float
    changes_stem: bool
    is_attested: bool
    unattested_cut: float
    is_cut_at_mark: bool
    # The lemma in the treebanks.
    ending_of_lemma: float
    is_lemma: bool
    is_lemma_with_upos: bool
    length_if_lemma: float
    is_lemma_of_word: bool
    is_further_lemma_of_word: bool
    # The lemma in the dictionary.
    is_offered: bool
    is_offered_irregular: bool
    is_word: bool
    is_dictionary_lemma: bool
    is_form_of_offer: bool
    is_invented: bool
    # See `Morphemes.judge`.
    morphemes: float = 0.0
    new_morphemes: int = 0
    new_letters: int = 0


class _Words:
    """Some examples, such as the nouns. What they show is counted when it is first needed."""

    def __init__(self) -> None:
        self.pairs: dict[tuple[str, str], None] = {}

    @functools.cached_property
    def edits(self) -> list[tuple[str, Edit, Edit]]:
        return [(word, *halves_between(word, lemma)) for word, lemma in self.pairs]

    @functools.cached_property
    def by_ending(self) -> EditShares:
        return EditShares((word[::-1], rest) for word, _, rest in self.edits)

    @functools.cached_property
    def by_beginning(self) -> EditShares:
        return EditShares((word[:4], start) for word, start, _ in self.edits)

    @functools.cached_property
    def lemmas(self) -> set[str]:
        return {lemma for _, lemma in self.pairs}

    @functools.cached_property
    def unchanged(self) -> int:
        return sum(word == lemma for word, lemma in self.pairs)

    @functools.cached_property
    def lemma_endings(self) -> list[str]:
        """The endings that edits put on most often."""
        counts = Counter(rest.new_suffix for _, _, rest in self.edits if rest.new_suffix)
        return ["", *(ending for ending, _ in counts.most_common(4))]

    @functools.cached_property
    def last_letters(self) -> tuple[Counter[str], Counter[str]]:
        """How many lemmas, and how many inflected words, end in each few letters."""
        inflected = {word for word, _ in self.pairs} - self.lemmas
        lemmas, others = (
            Counter([word[start:] for word in words for start in (-1, -2, -3)])
            for words in (self.lemmas, inflected)
        )
        return lemmas, others

    def ending_of(self, lemma: str) -> float:
        """The share of lemmas among the words that end as this lemma does."""
        (lemmas, others), share = self.last_letters, 0.3
        for letters in (lemma[-1:], lemma[-2:], lemma[-3:]):
            seen = lemmas.get(letters, 0)
            share = (seen + 2 * share) / (seen + others.get(letters, 0) + 2 + (not seen))
        return math.log(share + LEAST_SHARE)


class Evidence:
    """The forms and lemmas of the `examples` are in the `spelling` that edits work on."""

    def __init__(self, examples: Iterable[Example], spelling: Spelling, language: str | None):
        self._spelling, self._language = spelling, language or ""
        self._all = _Words()
        self._by_upos: dict[str, _Words] = defaultdict(_Words)
        self._by_tags: dict[tuple[str, str], _Words] = defaultdict(_Words)
        self._lemmas_of: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            if example.is_regular:
                word, lemma, upos, details = example
                pair = word, lemma
                self._all.pairs[pair] = self._by_upos[upos].pairs[pair] = None
                self._by_tags[upos, details].pairs[pair] = None
                self._lemmas_of[word].append(example)
        made = {(start, rest, lemma) for (_, lemma), (_, start, rest) in self._with_edits()}
        self._teachers = Counter((start, rest) for start, rest, _ in made)
        self._teachers_of_half = Counter(half for *halves, _ in made for half in halves)
        lemmas = self._all.lemmas
        self._morphemes = Morphemes(lemmas) if are_joined(lemmas) else None
        self._vocalised = defaultdict(list)
        for lemma in sorted(lemmas):
            if (bare := without_vowel_marks(lemma)) != lemma:
                self._vocalised[bare].append(lemma)
        self._cut_marks: Counter[str] = Counter()
        for word, lemma in self._all.pairs:
            if not word.isalnum() and (parts := _BEFORE_MARK.fullmatch(word)):
                self._cut_marks[parts[2]] += 1 if lemma == parts[1] else -1
        self._listed = functools.lru_cache(20_000)(self._look_up)

    def _with_edits(self):
        return zip(self._all.pairs, self._all.edits)

    def candidates(
        self, word: str, upos: str, details: str, is_capitalised: bool
    ) -> dict[str, Clues]:
        """The possible lemmas of a word. `is_capitalised` is how a dictionary would write it."""
        of_upos, of_tags, backwards = self._by_upos[upos], self._by_tags[upos, details], word[::-1]
        endings = [words.by_ending.of(backwards) for words in (self._all, of_upos, of_tags)]
        beginnings = [words.by_beginning.of(word) for words in (of_upos, of_tags)]
        offer = self._listed(word, is_capitalised)
        if offer is None and (offer := self._listed(word, not is_capitalised)):
            is_capitalised = not is_capitalised
        edits = self._by_edits(word, endings, beginnings)
        own = self._lemmas_of.get(word, ())
        parts = None if word.isalnum() else _BEFORE_MARK.fullmatch(word)
        before_mark = parts[1] if parts and self._cut_marks[parts[2]] >= _MIN_TEACHERS else None
        others = [word, offer, before_mark, *(e.lemma for e in own), *self._by_stem(word, of_upos)]
        if self._vocalised:
            bare = map(without_vowel_marks, filter(None, [*others, *edits]))
            others += [lemma for spelt in bare for lemma in self._vocalised.get(spelt, ())]
        for lemma in others:
            if lemma and lemma not in edits:
                edits[lemma] = (*halves_between(word, lemma), 0.0)

        unchanged, found = self.share_unchanged(upos, details), {}
        log, known = math.log, self._all.lemmas
        for lemma, (start, rest, share) in edits.items():
            if lemma != word and not _is_sensible(word, lemma):
                continue
            bare = without_vowel_marks(lemma) if self._vocalised else lemma
            listed = offer if lemma == word else self._listed(bare, is_capitalised)
            teachers = min(self._teachers_of_half[start], self._teachers_of_half[rest])
            is_attested = lemma == word or (share >= _MIN_SHARE and teachers >= _MIN_TEACHERS)
            morphemes = self._morphemes.judge(lemma) if self._morphemes else ()
            is_known = lemma in known
            is_real = is_known or listed or lemma in (offer, before_mark) or morphemes[1:] == (0, 0)
            if not is_attested and not is_real:
                continue
            found[lemma] = Clues(
                *[log(shares.get(rest, 0) + LEAST_SHARE) for shares in endings],
                *[log(shares.get(start, 0) + LEAST_SHARE) for shares in beginnings],
                log(self._teachers.get((start, rest), 0) + 1),
                lemma == word,
                log(unchanged if lemma == word else 1 - unchanged),
                bool(rest.changes),
                is_attested,
                0 if is_attested else log(len(start.prefix + rest.suffix + rest.new_suffix) + 1),
                lemma == before_mark,
                of_upos.ending_of(lemma),
                is_known,
                lemma in of_upos.lemmas,
                log(len(lemma) / 5) if is_known else 0,
                any([e.lemma == lemma for e in own]) if own else False,
                any([e.lemma == lemma and e.upos == upos for e in own]) if own else False,
                bare == offer,
                bare == offer and not is_attested,
                listed is not None,
                listed == bare,
                listed is not None and listed == offer,
                offer is not None and not is_real,
                *morphemes,
            )
        return found

    def _by_edits(self, word, endings, beginnings) -> dict[str, tuple[Edit, Edit, float]]:
        """What the edits of similar words make of this one, each with the likeliest such edit."""
        made: dict[str, tuple[Edit, Edit, float]] = {}
        rests = endings[0] | endings[2] | endings[1]
        for start, of_start in (beginnings[1] | beginnings[0] or {UNCHANGED: 1.0}).items():
            if of_start < _MIN_SHARE:
                continue
            inner = word[len(start.prefix) :]
            for rest, of_rest in rests.items():
                share = of_start * max(of_rest, endings[2].get(rest, 0))
                if share >= LEAST_SHARE and rest.fits(inner):
                    lemma = start.new_prefix + rest.apply(inner)
                    if lemma not in made or share > made[lemma][2]:
                        made[lemma] = start, rest, share
        return made

    def _by_stem(self, word: str, words: _Words) -> list[str]:
        """The known lemmas that share most of the word, as endings pile up in too many ways."""
        for size in range(len(word) - 1, max(1, len(word) // 3 - 1), -1):
            stem = word[:size]
            if found := [stem + end for end in words.lemma_endings if stem + end in words.lemmas]:
                return found
        return []

    def share_unchanged(self, upos: str, details: str) -> float:
        """The share of words with these tags that are their own lemmas."""
        share = 0.5
        for words in self._by_upos[upos], self._by_tags[upos, details]:
            share = (words.unchanged + share) / (len(words.pairs) + 1)
        return share

    def _look_up(self, word: str, is_capitalised: bool) -> str | None:
        lemma = dictionary_of(self._language).get(word.capitalize() if is_capitalised else word)
        return lemma and self._spelling.word(lemma)


def _is_sensible(word: str, lemma: str) -> bool:
    if word.isalpha() and lemma.isalpha():
        return True
    return lemma == lemma.strip() != BLANK and _DIGIT.findall(lemma) == _DIGIT.findall(word)
