"""What a treebank and a dictionary say for each lemma that a word could have."""

import functools
import itertools
import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from hierparse.annotation.codecs.lemmas.edits import Edit, EditIndex, edit_between
from hierparse.annotation.codecs.lemmas.examples import Example
from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.normalization import lower
from hierparse.treebank.layout import BLANK

# An edit that fewer lemmas taught applies to their words alone.
_MIN_TEACHERS = 3
_LONGEST_ENDING = 5
# Where more edits fit a word, as those that add Arabic vowels do, two of them reach anything.
_MOST_FIRST_STEPS = 30
_SAMPLE = 500
_CAPITALISE_NOUNS = ("de", "lb")
_UNCHANGED = Edit()
_DIGIT = re.compile(r"\d")


class Clues(NamedTuple):
    """The evidence for one candidate. The first five are logarithms of probabilities."""

    edit_by_ending: float
    edit_by_ending_and_upos: float
    edit_by_ending_and_tags: float
    change_by_tags: float
    ending_of_lemma: float
    is_unchanged: bool
    is_lemma: bool
    is_lemma_with_upos: bool
    is_lemma_of_word: bool
    is_taught: bool
    is_offered: bool
    is_word: bool
    is_dictionary_lemma: bool


class Endings:
    """Counts the edits of some words by how the words end."""

    def __init__(self, taught: Iterable[tuple[str, Edit]]) -> None:
        by_ending = sorted({(word[::-1], edit) for word, edit in taught})
        self._backwards = [word for word, _ in by_ending]
        self._edits = [edit for _, edit in by_ending]
        self._counted: dict[str, Counter[Edit]] = {}

    def edits(self, ending: str) -> Counter[Edit]:
        if ending not in self._counted:
            first, stop = (
                bisect_left(self._backwards, ending[::-1] + c) for c in ("", "\U0010ffff")
            )
            if first == stop:
                return Counter()
            self._counted[ending] = Counter(self._edits[first:stop])
        return self._counted[ending]

    def log_shares(self, word: str, edits: Sequence[list[Edit]]) -> list[float]:
        """The log share of each candidate's edits among the words that end most like this one."""
        shares = [1 / len(edits)] * len(edits)
        for size in range(min(len(word), _LONGEST_ENDING) + 1):
            if not (seen := self.edits(word[len(word) - size :])):
                break
            counts = [sum([seen.get(edit, 0) for edit in its_edits]) for its_edits in edits]
            total = sum(counts) + 2
            shares = [(count + 2 * old) / total for count, old in zip(counts, shares, strict=True)]
        return [math.log(share + 1e-4) for share in shares]


class Evidence:
    """`examples` are in lower case, and their forms are respelled. Counts are made on demand.

    `cuts` are endings that any word may lose, however few examples do.
    """

    def __init__(
        self, examples: Iterable[Example], language: str | None, cuts: Iterable[str] = ()
    ) -> None:
        self._language = language or ""
        self._edits_of_word: dict[str, dict[str, Edit]] = defaultdict(dict)
        self._taught: dict[tuple[str, ...], list[tuple[str, Edit]]] = defaultdict(list)
        self._lemmas_by_upos: dict[str, set[str]] = defaultdict(set)
        for form, lemma, upos, details in filter(attrgetter("is_regular"), examples):
            own = self._edits_of_word[form]
            if lemma not in own:
                own[lemma] = _UNCHANGED if form == lemma else edit_between(form, lemma)
                self._taught[()].append((form, own[lemma]))
            self._taught[upos,].append(pair := (form, own[lemma]))
            self._taught[upos, details].append(pair)
            self._lemmas_by_upos[upos].add(lemma)
        self._lemmas = set().union(*self._lemmas_by_upos.values())
        # By lemma, or the forms of one irregular verb could teach an edit between them.
        teachers = defaultdict(set)
        for own in self._edits_of_word.values():
            for lemma, edit in own.items():
                teachers[edit].add(lemma)
        self._seen_edits = set(teachers)
        self._seen_index = EditIndex(teachers)
        for edit in list(teachers):
            for part in edit.parts():
                teachers[part] |= teachers[edit]
        common = (edit for edit, lemmas in teachers.items() if len(lemmas) >= _MIN_TEACHERS)
        self._index = EditIndex(
            dict.fromkeys([_UNCHANGED, *common, *(Edit(suffix=c) for c in cuts)])
        )
        self._endings = functools.cache(lambda *tags: Endings(self._taught.get(tags, ())))
        self.share_irregular = functools.cache(self._share_irregular)
        self._listed = functools.cache(lambda upos: "\n".join([*self._lemmas_by_upos[upos], ""]))
        self._count = functools.lru_cache(50_000)(lambda upos, text: self._listed(upos).count(text))

    def _first_steps(self, word: str) -> dict[str, list[Edit]]:
        """The lemmas that the common edits make of a word, each with those edits."""
        found: dict[str, list[Edit]] = {}
        for edit in self._index.fitting(word):
            lemma = edit.apply(word)
            if lemma == word or _is_sensible(word, lemma):
                found.setdefault(lemma, []).append(edit)
        return found

    def candidates(self, word: str, upos: str, details: str) -> dict[str, Clues]:
        """The possible lemmas of a word that the treebank lacks with this UPOS."""
        taught, own = self._first_steps(word), self._edits_of_word.get(word, {})
        offer = self._look_up(word, upos)
        others = [*own, *([offer] if offer and _is_sensible(word, offer) else [])]
        others += self._two_steps_away(word, taught)
        edits = {lemma: [edit_between(word, lemma)] for lemma in others if lemma not in taught}
        edits = taught | edits
        contexts = (), (upos,), (upos, details)
        by_ending = [self._endings(*tags).log_shares(word, [*edits.values()]) for tags in contexts]
        unchanged = self.share_unchanged(upos, details)
        found = {}
        for lemma, by_all, by_upos, by_tags in zip(edits, *by_ending, strict=True):
            listed = offer if lemma == word else self._look_up(lemma, upos)
            found[lemma] = Clues(
                by_all,
                by_upos,
                by_tags,
                change_by_tags=math.log(unchanged if lemma == word else 1 - unchanged),
                ending_of_lemma=self._ending_of_lemma(lemma, upos),
                is_unchanged=lemma == word,
                is_lemma=lemma in self._lemmas,
                is_lemma_with_upos=lemma in self._lemmas_by_upos[upos],
                is_lemma_of_word=lemma in own,
                is_taught=lemma in taught,
                is_offered=lemma == offer,
                is_word=listed is not None,
                is_dictionary_lemma=listed == lemma,
            )
        return found

    def most_specific(self, word: str, upos: str) -> str | None:
        """The likeliest lemma of a word that the treebank has only with another UPOS.

        Of several known lemmas, one that a common edit rebuilds from a much longer ending is seldom
        chance. So the noun *leaves* is more likely *leaf* than *leave*.
        """
        known = self._lemmas_by_upos[upos] if word in self._edits_of_word else ()
        edits = [edit_between(word, lemma) for lemma in self._first_steps(word) if lemma in known]
        edits.sort(key=lambda edit: len(edit.suffix))
        if (
            len(edits) > 1
            and edits[-1].new_suffix
            and len(edits[-1].suffix) > len(edits[-2].suffix) + 1
        ):
            return edits[-1].apply(word)
        return None

    def is_irregular(self, word: str) -> bool:
        """Whether the dictionary gives the word a lemma that no common edit makes."""
        offer = self._look_up(word)
        return offer is not None and offer != word and offer not in self._first_steps(word)

    def _share_irregular(self, upos: str, details: str) -> float:
        """The share of uninflected words with these tags that seem irregular, in a sample."""
        words = [word for word, edit in self._taught.get((upos, details), ()) if edit == _UNCHANGED]
        sample = words[:: len(words) // _SAMPLE + 1]
        return (sum(map(self.is_irregular, sample)) + 1) / (len(sample) + 1)

    def _two_steps_away(self, word: str, first_steps: Collection[str]) -> Iterator[str]:
        """Affixes pile up in more ways than a treebank shows often. The result needs support."""
        if len(first_steps) > _MOST_FIRST_STEPS:
            return
        by_seen_edit = {edit.apply(word) for edit in self._seen_index.fitting(word)}
        seconds = (self._first_steps(step) for step in first_steps if step != word)
        for lemma in dict.fromkeys(itertools.chain.from_iterable(seconds)):
            if lemma not in first_steps and (
                lemma in self._lemmas
                or (lemma in by_seen_edit and edit_between(word, lemma) in self._seen_edits)
            ):
                yield lemma

    def _look_up(self, word: str, upos: str = BLANK) -> str | None:
        dictionary, spellings = dictionary_of(self._language), (word, word.capitalize())
        if upos == "NOUN" and self._language in _CAPITALISE_NOUNS:
            spellings = spellings[::-1]
        lemma = dictionary.get(spellings[0]) or dictionary.get(spellings[1])
        return lemma and lower(lemma)

    def share_unchanged(self, upos: str, details: str) -> float:
        """The share of words with these tags that are their own lemmas."""
        share = 0.5
        for seen in self._endings(upos).edits(""), self._endings(upos, details).edits(""):
            share = (seen[_UNCHANGED] + share) / (seen.total() + 1)
        return share

    def _ending_of_lemma(self, lemma: str, upos: str) -> float:
        """How likely a lemma is to stop after its last letters, by the others that have them."""
        share = 0.1
        for letters in (lemma[-1:], lemma[-2:], lemma[-3:]):
            stops, occurrences = self._count(upos, f"{letters}\n"), self._count(upos, letters)
            share = (stops + 3 * share) / (occurrences + 3)
        return math.log(share + 1e-3)


def _is_sensible(word: str, lemma: str) -> bool:
    if word.isalpha() and lemma.isalpha():
        return True
    return lemma == lemma.strip() != BLANK and _DIGIT.findall(lemma) == _DIGIT.findall(word)
