"""The spelling that edits work on, and the way back from it to a lemma as it is written."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from hierparse.annotation.codecs.lemmas.edits import edit_between
from hierparse.text.normalization import lower
from hierparse.text.typography import plain

CASINGS = 4  # how many `Spelling.casings` gives

# A spelling convention needs this many words that show it.
_MIN_RESPELLINGS = 10

# Korean inflects within a syllable, so edits work on its letters. A filler stands for a missing
# final consonant, so that a place in a word does not depend on the syllables that follow it.
_FILLER = "\u1160"
_SYLLABLE = re.compile("[가-힣]")
_FIRST_SYLLABLE = "가"  # its respelling stands for those of all 11,172
_VOWEL_MARK = re.compile("[\u064b-\u0652\u0670]")


class Spelling:
    """Lower case, with the `respellings` that `find_respellings` found in a treebank."""

    def __init__(self, respellings: Mapping[str, str]) -> None:
        both = {old.upper(): new.upper() for old, new in respellings.items()} | dict(respellings)
        self._of_lemmas = _letters_of_syllables() if _FIRST_SYLLABLE in respellings else {}
        self._of_forms = self._of_lemmas or {
            ord(old): new for old, new in both.items() if len(old) == 1 >= len(new)
        }

    def word(self, form: str) -> str:
        """A form as edits see it. The result is empty if the form is all marks."""
        return lower(form).translate(self._of_forms) if self._of_forms else lower(form)

    def lemma(self, written: str) -> str:
        """A lemma as edits make it."""
        return lower(written).translate(self._of_lemmas) if self._of_lemmas else lower(written)

    def casings(self, form: str, lemma: str) -> tuple[str, ...]:
        """An edit's result in lower case, cased like the form, capitalised, and in capitals."""
        cased = form.translate(self._of_forms) if self._of_forms else form
        word = lower(cased)
        as_form = lemma if cased == word else edit_between(word, lemma).apply(cased)
        initial = as_form[0] if lower(as_form[0]) == lemma[0] else lemma[0]
        found = lemma, as_form, initial.upper() + lemma[1:], lemma.upper()
        return tuple(map(_in_syllables, found)) if self._of_lemmas else found


def without_vowel_marks(word: str) -> str:
    """Arabic lemmas have vowel marks, which neither text nor the dictionary writes."""
    return _VOWEL_MARK.sub("", word)


@functools.cache
def _letters_of_syllables() -> dict[int, str]:
    codes = range(ord("가"), ord("힣") + 1)
    return {code: unicodedata.normalize("NFD", chr(code)).ljust(3, _FILLER) for code in codes}


def _in_syllables(letters: str) -> str:
    return unicodedata.normalize("NFC", letters.replace(_FILLER, ""))


def find_respellings(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Marks that lemmas lack, such as stress, and letters that they write in another way.

    Latin lemmas may write `v` as `u`, and any may keep a typographic apostrophe.
    """
    if sum(bool(_SYLLABLE.search(word)) for word, _ in pairs) > len(pairs) / 2:
        return {_FIRST_SYLLABLE: _FIRST_SYLLABLE.translate(_letters_of_syllables())}
    occurrences = Counter(letter for word, _ in pairs for letter in set(word))
    losses = Counter(letter for word, lemma in pairs for letter in set(word) - set(lemma))
    lost = {letter for letter, count in losses.items() if count > 0.9 * occurrences[letter]}
    marks = {
        letter: ""
        for letter in sorted(lost)
        if unicodedata.category(letter) == "Mn" and losses[letter] >= _MIN_RESPELLINGS
    }
    unmarked = str.maketrans(marks)
    replaced = Counter(
        (old, new)
        for word, lemma in pairs
        if not lost.isdisjoint(word)
        for old, new in _respelled(word.translate(unmarked), lemma)
        if old in lost and old not in lemma and ((old + new).isalpha() or plain(new) == old)
    )
    return marks | {
        old: new
        for (old, new), count in sorted(replaced.items())
        if count >= _MIN_RESPELLINGS and count > occurrences[old] / 2
    }


def _respelled(word: str, lemma: str) -> set[tuple[str, str]]:
    """The letters that differ within a stem or only by an accent. The rest is inflection."""
    aligned = list(zip(word, lemma, strict=False))
    in_stem = {letters for letters, (one, other) in pairwise(aligned) if one == other}
    return in_stem | {(old, new) for old, new in aligned if _base(old) == _base(new)}


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
