"""Shows a tokenizer or a network the user's text in the spelling that it was trained on."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from os.path import commonprefix

import regex

from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.normalization import lower
from hierparse.text.offsets import Replacement, replaced
from hierparse.text.plain_view import View
from hierparse.text.typography import plain
from hierparse.text.variants import VARIANTS
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.letter_case import WITH_DOTLESS_I, LetterCase

# A model has learned a variant if its words have so many of the variant's characters each.
_LEARNED_SHARE = 0.01
_BETWEEN_WORDS = "\t"  # no word has one
_FIRST_WITH_DOTLESS_I = regex.compile(r"\W*+\KI\p{Ll}++(?!')")


class UsualSpelling:
    """Undoes capitals and the `VARIANTS` of a language, unless the model has learned those.

    training_forms: gives the words of a network, which may be more than its tokenizer's.
    """

    def __init__(
        self, known: KnownWords, training_forms: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self._known, self._training_forms = known, training_forms
        self._variant, self._case = VARIANTS.get(known.language), LetterCase(known, training_forms)

    def in_usual_letters(self, given: str) -> View:
        letters = self._letters(given)
        return View(given, *replaced(given, letters)) if letters else View(given, given)

    def in_usual_case(self, given: str) -> View:
        """The view of a tokenizer, which capitals tell where sentences start. Nothing moves."""
        cased = self._case.without_capitals(given) or self._case.opening_capitals(given)
        fitting = [(start, end, new) for start, end, new in cased if len(new) == end - start]
        return View(given, replaced(given, fitting)[0] if fitting else given)

    def words(self, forms: Sequence[str]) -> list[str] | None:
        """What a network is shown of a sentence, if that differs."""
        text = given = _BETWEEN_WORDS.join(forms)
        if self._variant or text.isupper():
            text = given = plain(given)
        if letters := self._letters(text):
            text = replaced(text, letters)[0]
        if cased := self._case.without_capitals(text) or self._case.names(text):
            text = replaced(text, cased)[0]
        if self._known.language in WITH_DOTLESS_I:
            text = self._with_dotless_start(text)
        if text == given:
            return None
        rows = zip(forms, given.split(_BETWEEN_WORDS), text.split(_BETWEEN_WORDS), strict=True)
        return [form if before == after else after for form, before, after in rows]

    def lemmas(self, lemmas: list[str], shown: Sequence[str], written: Sequence[str]) -> list[str]:
        """The lemmas of the `shown` words, in the script of the `written` ones."""
        if self._known.language in WITH_DOTLESS_I:
            return list(map(self._with_dot_as_in, shown, lemmas))
        return lemmas if shown is written else list(map(self._lemma, lemmas, shown, written))

    def _lemma(self, lemma: str, shown: str, written: str) -> str:
        if not (self._variant and self._variant.back) or lower(shown) == lower(written):
            return lemma
        # Several characters may have one usual spelling, so the stem keeps the user's own.
        same = len(written) == len(shown) and len(commonprefix([lower(lemma), lower(shown)]))
        pairs = zip(lower(written)[:same], lemma, strict=False)
        stem = "".join(own.upper() if usual.isupper() else own for own, usual in pairs)
        return stem + self._variant.back(lemma[same:])

    def _letters(self, text: str) -> list[Replacement]:
        found = list(self._variant.replacements(text)) if self._variant else []
        return found if found and not self._has_learned_variant else []

    @cached_property
    def _has_learned_variant(self) -> bool:
        """A model that does not show its words may have learned anything."""
        assert self._variant
        words = list(itertools.chain(self._known.words, self._training_forms()))
        found = self._variant.replacements(_BETWEEN_WORDS.join(words))
        return sum(1 for _ in found) >= _LEARNED_SHARE * len(words)

    def _with_dotless_start(self, text: str) -> str:
        """Networks and codecs take `I` for the capital of `i`, so a common first word loses it."""
        match = _FIRST_WITH_DOTLESS_I.match(text)
        if not match or match[0] in dictionary_of(self._known.language):
            return text
        usual = self._case.usual(match[0]) or ""
        return (
            replaced(text, [(match.start(), match.end(), usual)])[0]
            if usual.startswith("ı")
            else text
        )

    def _with_dot_as_in(self, shown: str, lemma: str) -> str:
        first = shown[0] + lemma[:1]
        if first == "Ii" and not self._known.is_word(lemma):
            return "ı" + lemma[1:]
        return "İ" + lemma[1:] if first in ("iI", "İI") else lemma
