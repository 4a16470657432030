"""The lemmas that a new word could have, and what treebanks and a dictionary say for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from math import log
from typing import NamedTuple

from hierparse.annotation.codecs.lemmas.edits import Edit, halves_between
from hierparse.annotation.codecs.lemmas.examples import Example
from hierparse.annotation.codecs.lemmas.morphemes import Morphemes, are_joined
from hierparse.annotation.codecs.lemmas.spelling import Spelling, without_vowel_marks
from hierparse.annotation.codecs.lemmas.word_groups import LEAST_SHARE, Shares, WordGroups
from hierparse.languages.dictionaries import dictionary_of
from hierparse.treebank.layout import BLANK

# An edit is well attested if so many lemmas teach it, and such a share of similar words takes it.
_MIN_TEACHERS, _MIN_SHARE = 3, 0.02
# A word needs no search if such a share of similar words takes the edit to the dictionary's lemma
# or, where the dictionary has none, stays unchanged.
_MOST, _MOST_WITHOUT_OFFER = 0.5, 0.9
_SAMPLE = 500
_DIGIT = re.compile(r"\d")
_BEFORE_MARK = re.compile(r"(\w.*)([^\w\s])[^\W\d]+")


class Clues(NamedTuple):
    """The evidence for one candidate. Shares and counts are logarithms."""

    # The share of its edit among the words that end or begin alike.
    ending: float
    ending_and_upos: float
    ending_and_tags: float
    borrowed_ending: float
    beginning_and_upos: float
    beginning_and_tags: float
    # The edit itself.
    teachers: float
    is_unchanged: bool
    change_by_tags: float
    changes_stem: bool
    is_attested: bool
    is_untaught: bool
    unattested_letters: float
    unattested_loss: float
    is_cut_at_mark: bool
    # The lemma in the examples.
    ending_of_lemma: float
    is_lemma: bool
    is_lemma_with_upos: bool
    is_borrowed_lemma: bool
    length_if_lemma: float
    known_last_part: float
    is_lemma_of_word: bool
    is_borrowed_lemma_of_word: bool
    is_most_specific: bool
    # The lemma in the dictionary, whose offer is the lemma that it gives the word.
    is_offered: bool
    is_offered_irregular: bool
    is_word: bool
    is_dictionary_lemma: bool
    is_form_of_offer: bool
    # See `Morphemes.judge`.
    morphemes: float = 0.0
    new_morphemes: int = 0
    new_letters: int = 0
    joints: int = 0
    missing_joints: int = 0


class Dictionary:
    """A language's dictionary in the `spelling` of edits. It capitalises `capitalised_upos`."""

    def __init__(
        self, language: str | None, spelling: Spelling, capitalised_upos: Collection[str]
    ) -> None:
        self._language, self._spelling = language or "", spelling
        self._capitalised_upos = capitalised_upos
        self.lemma_of = lru_cache(50_000)(self._lemma_of)

    def offer(self, word: str, upos: str) -> tuple[str | None, bool]:
        """The word's lemma, and whether the word and its candidates are looked up capitalised."""
        usual = upos in self._capitalised_upos
        for is_capitalised in (usual, not usual):
            if lemma := self.lemma_of(word, is_capitalised):
                return lemma, is_capitalised
        return None, usual

    def _lemma_of(self, word: str, is_capitalised: bool) -> str | None:
        lemma = dictionary_of(self._language).get(word.capitalize() if is_capitalised else word)
        return lemma and self._spelling.word(lemma)


class _Route(NamedTuple):
    """How a candidate is made: the two halves of its edit, and their share among similar words."""

    start: Edit
    rest: Edit
    share: float = 0.0


class Evidence:
    """The forms and lemmas of the `examples` are in the spelling that edits work on."""

    def __init__(
        self, examples: Iterable[Example], borrowed: WordGroups, dictionary: Dictionary
    ) -> None:
        self._own, self._borrowed, self._dictionary = WordGroups(examples), borrowed, dictionary
        self.share_unchanged = cache(self._share_unchanged)
        self.share_irregular = cache(self._share_irregular)

    def obvious_lemma(self, word: str, upos: str, details: str) -> str | None:
        """Most words have only one serious candidate, which is far cheaper to find than clues."""
        offer, similar = self._dictionary.offer(word, upos)[0], self._own.by_tags[upos, details]
        lemma, of_upos = offer or word, self._own.by_upos[upos]
        enough = _MOST if offer else _MOST_WITHOUT_OFFER
        # An ending that no similar word has also leaves the word unchanged, but proves nothing.
        if lemma == word and self.share_unchanged(upos, details) <= enough:
            return None
        (start, rest), endings = halves_between(word, lemma), similar.by_ending(word)
        if endings.get(rest, 0) * similar.by_beginning(word).get(start, 0) <= enough:
            return None
        # The dictionary has errors, and only one lemma for a word that may have several.
        rivals = [edit.apply(word) for edit in endings]
        rivals += [] if offer else of_upos.lemmas_with_stem_of(word)
        if any(rival != lemma and rival in of_upos.lemmas for rival in rivals):
            return None
        return lemma if _is_sensible(word, lemma) else None

    def candidates(self, word: str, upos: str, details: str) -> dict[str, Clues]:
        """The word itself, what well attested edits make of it, and related lemmas that exist."""
        own, borrowed = self._own, self._borrowed.by_upos[upos]
        of_upos = own.by_upos[upos] if own.by_upos[upos].pairs else own.all
        of_tags = own.by_tags[upos, details]
        endings = [group.by_ending(word) for group in (own.all, of_upos, of_tags, borrowed)]
        beginnings = [group.by_beginning(word) for group in (of_upos, of_tags)]
        offer, is_capitalised = self._dictionary.offer(word, upos)
        of_word = {lemma for lemma, _ in own.by_word.get(word, ())}
        lent = self._borrowed.by_word.get(word, ())
        cut = self._before_mark(word)
        related = [word, offer, cut, *sorted(of_word), *sorted(lemma for lemma, _ in lent)]
        related += of_upos.lemmas_with_stem_of(word) + borrowed.lemmas_with_stem_of(word)
        routes = _routes(word, beginnings, endings)
        for lemma in related:
            if lemma and lemma not in routes:
                routes[lemma] = _Route(*halves_between(word, lemma))
        routes = self._variants(word, routes) | routes

        specific = _most_specific(routes, of_upos.lemmas) if of_word else None
        found, unchanged = {}, self.share_unchanged(upos, details)
        for lemma, (start, rest, share) in routes.items():
            is_unchanged, is_lemma = lemma == word, lemma in own.all.lemmas
            is_known = is_lemma or lemma in borrowed.lemmas
            morphemes = self._morphemes.judge(lemma) if self._morphemes else ()
            exists = is_known or lemma in (word, offer, cut) or morphemes[1:2] == (0,)
            if not (exists or share >= _MIN_SHARE) or not _is_sensible(word, lemma):
                continue
            bare = without_vowel_marks(lemma) if self._vocalised else lemma
            listed = self._dictionary.lemma_of(bare, is_capitalised)
            teachers = min(self._teachers(start, upos), self._teachers(rest, upos))
            is_attested = is_unchanged or (share >= _MIN_SHARE and teachers >= _MIN_TEACHERS)
            # A dictionary that has the word would have its lemma too.
            if not (exists or listed or (is_attested and not offer)):
                continue
            found[lemma] = Clues(
                *[log(shares.get(rest, 0) + LEAST_SHARE) for shares in endings],
                *[log(shares.get(start, 0) + LEAST_SHARE) for shares in beginnings],
                log(teachers + 1),
                is_unchanged,
                log(unchanged if is_unchanged else 1 - unchanged),
                bool(rest.changes),
                is_attested,
                not teachers,
                0 if is_attested else log(len(start.prefix + rest.suffix + rest.new_suffix) + 1),
                0 if is_attested else max(0, 1 - len(lemma) / len(word)),
                lemma == cut,
                of_upos.ending_of_lemma(lemma),
                is_lemma,
                lemma in of_upos.lemmas,
                lemma in borrowed.lemmas,
                log(len(lemma) / 5) if is_known else 0,
                log(max(of_upos.last_part(lemma), borrowed.last_part(lemma)) + 1),
                lemma in of_word,
                (lemma, upos) in lent,
                lemma == specific,
                bare == offer,
                bare == offer and not is_attested,
                listed is not None,
                listed == bare,
                listed is not None and listed == offer,
                *morphemes,
            )
        return found

    def is_irregular(self, word: str) -> bool:
        """Whether the dictionary gives the word a lemma that no common edit makes."""
        offer = self._dictionary.offer(word, BLANK)[0] or word
        teachers = self._own.all.teachers
        return (
            offer != word and min(teachers[e] for e in halves_between(word, offer)) < _MIN_TEACHERS
        )

    def _share_irregular(self, upos: str, details: str) -> float:
        """The share of uninflected words with these tags that seem irregular, in a sample."""
        words = self._own.by_tags[upos, details].unchanged
        sample = words[:: len(words) // _SAMPLE + 1]
        return (sum(map(self.is_irregular, sample)) + 1) / (len(sample) + 1)

    def _share_unchanged(self, upos: str, details: str) -> float:
        """The share of words with these tags that are their own lemmas."""
        share = 0.5
        for group in self._own.by_upos[upos], self._own.by_tags[upos, details]:
            share = (len(group.unchanged) + share) / (len(group.pairs) + 1)
        return share

    def _teachers(self, half: Edit, upos: str) -> int:
        borrowed = self._borrowed.by_upos[upos]
        return self._own.all.teachers.get(half, 0) + borrowed.teachers.get(half, 0)

    def _variants(self, word: str, routes: dict[str, _Route]) -> dict[str, _Route]:
        """These lemmas with the joints or the vowel marks that known lemmas show."""
        if self._morphemes:
            likely = (lemma for lemma in routes if routes[lemma].share >= _MIN_SHARE)
            return {
                split: routes[lemma]
                for lemma in (*likely, word)
                for split in self._morphemes.splits(lemma)
            }
        bare = map(without_vowel_marks, routes if self._vocalised else ())
        known = (lemma for letters in bare for lemma in self._vocalised.get(letters, ()))
        return {lemma: _Route(*halves_between(word, lemma)) for lemma in known}

    def _before_mark(self, word: str) -> str | None:
        """The stem of a word whose ending is set off by a mark, as in the Finnish *EU:hun*."""
        parts = None if word.isalnum() else _BEFORE_MARK.fullmatch(word)
        return parts[1] if parts and self._cuts_by_mark[parts[2]] >= _MIN_TEACHERS else None

    @cached_property
    def _cuts_by_mark(self) -> Counter[str]:
        """By how many words those that are cut at a mark outnumber those that are not."""
        lead: Counter[str] = Counter()
        for word, lemma in self._own.all.pairs:
            if not word.isalnum() and (parts := _BEFORE_MARK.fullmatch(word)):
                lead[parts[2]] += 1 if lemma == parts[1] else -1
        return lead

    @cached_property
    def _morphemes(self) -> Morphemes | None:
        pairs = self._own.all.pairs
        return Morphemes(self._borrowed.all.pairs | pairs) if are_joined(pairs) else None

    @cached_property
    def _vocalised(self) -> dict[str, list[str]]:
        by_letters = defaultdict(list)
        for lemma in sorted(self._own.all.lemmas):
            if (bare := without_vowel_marks(lemma)) != lemma:
                by_letters[bare].append(lemma)
        return by_letters


def _routes(
    word: str, beginnings: Sequence[Shares], endings: Sequence[Shares]
) -> dict[str, _Route]:
    """What the edits of similar words make of this one, each by its likeliest route."""
    routes: dict[str, _Route] = {}
    rests = _largest(endings).items()
    for start, of_start in _largest(beginnings).items():
        inner = word[len(start.prefix) :]
        for rest, of_rest in rests if of_start >= _MIN_SHARE else ():
            if (share := of_start * of_rest) >= LEAST_SHARE and rest.fits(inner):
                lemma = start.new_prefix + rest.apply(inner)
                if lemma not in routes or share > routes[lemma].share:
                    routes[lemma] = _Route(start, rest, share)
    return routes


def _largest(several: Sequence[Shares]) -> Shares:
    largest: Shares = {}
    for shares in several:
        for edit, share in shares.items():
            if share > largest.get(edit, 0):
                largest[edit] = share
    return largest


def _most_specific(routes: dict[str, _Route], known: Collection[str]) -> str | None:
    """Of several known lemmas, one that is rebuilt from a much longer ending is seldom chance.

    So the noun *leaves* is more likely *leaf* than *leave*, which the verb explains.
    """
    made = [
        (len(r.rest.suffix), k) for k, r in routes.items() if k in known and r.share >= _MIN_SHARE
    ]
    if len(made) < 2:
        return None
    (second, _), (longest, lemma) = sorted(made)[-2:]
    return lemma if routes[lemma].rest.new_suffix and longest > second + 1 else None


def _is_sensible(word: str, lemma: str) -> bool:
    if word == lemma or (word.isalpha() and lemma.isalpha()):
        return True
    return lemma == lemma.strip() != BLANK and _DIGIT.findall(lemma) == _DIGIT.findall(word)
