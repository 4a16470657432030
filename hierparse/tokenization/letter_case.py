"""Gives text in capitals the letter case that its words usually have."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import regex

from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.addresses import address_spans
from hierparse.text.normalization import lower
from hierparse.text.offsets import Replacement
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.trained.characters import fold
from hierparse.tokenization.trained.inventory import SEEN_CAPITALISED_INSIDE, SEEN_IN_LOWER_CASE

# In these, the capital of `i` is `İ`, and `I` is that of `ı`.
WITH_DOTLESS_I = ("az", "tr")
_WITH_CAPITALISED_NOUNS = ("de", "lb")
# What capitals leave out.
_LOST_IN_CAPITALS = {
    "de": {"ss": "ß"},
    "el": dict(zip("αεηιουω", "άέήίόύώ", strict=True)),
    "fr": {"e": "é"},
}

_CASELESS = regex.compile(r"\p{Lo}{2}")
_TWO_CAPITALS = regex.compile(r"\p{Lu}\p{M}*\p{Lu}")
_IN_CAPITALS = r"(?<![\p{L}\p{M}\d])\p{Lu}[\p{Lu}\p{M}ß]{0,60}+(?![\p{L}\p{M}\d])"
_WORD = regex.compile(_IN_CAPITALS)
_STRETCH = regex.compile(rf"{_IN_CAPITALS}(?:[^\p{{Lu}}\p{{Ll}}]++{_IN_CAPITALS})*")
_SMALL_WORD = regex.compile(r"(?<=^|\t)\p{Ll}[\p{Ll}\p{M}]{1,60}(?=\t|$)")
_ROMAN_NUMERAL = regex.compile("[IVX]+")
_STOP = r"\b(?P<before>\w{1,30})[^\w.]?\.|[^\w.]{2}\.|\.{3}|[?!]|\p{Greek}\W?;"
_AFTER_STOP = rf'(?<=^\W{{0,9}}|(?:{_STOP})[^\w,;.]{{0,3}}[\s"][^\w,;.]{{0,3}})'
_OPENS, _SMALL_OPENING = regex.compile(_AFTER_STOP), regex.compile(rf"\b(?=\p{{Ll}}){_AFTER_STOP}.")

# Among words in lower case, capitals are taken for acronyms unless common words have more letters.
_LEAST_SHOUTED_LETTERS = 6
_LONGEST_ACRONYM, _LONGEST_ENDING = 3, 2
# How a treebank cases its words is read off its most frequent ones.
_SAMPLE, _LEAST_CAPITALISED, _LEAST_SMALL = 1_000, 0.01, 0.2


class LetterCase:
    """`training_forms` gives the words as the treebank writes them, the most frequent first."""

    def __init__(self, known: KnownWords, training_forms: Callable[[], Iterable[str]]) -> None:
        self._known, self._training_forms = known, training_forms

    def without_capitals(self, text: str) -> list[Replacement]:
        """The usual spelling of each word that is in capitals, and is no acronym."""
        if not _TWO_CAPITALS.search(text) or not self._has_small_letters:
            return []
        addresses = {place for span in address_spans(text) for place in range(*span)}
        is_all = text.replace("ß", "").isupper() and not _CASELESS.search(text)
        replacements: list[Replacement] = []
        for stretch in _STRETCH.finditer(text):
            words = [m for m in _WORD.finditer(text, *stretch.span()) if m.start() not in addresses]
            letters = sum(len(word[0]) for word in words)
            if letters <= _LONGEST_ACRONYM or (not is_all and letters < _LEAST_SHOUTED_LETTERS):
                continue
            common = (word[0] for word in words if (self.usual(word[0]) or "").islower())
            if is_all or sum(map(len, common)) >= _LEAST_SHOUTED_LETTERS:
                replacements += [
                    (w.start(), w.end(), self._in_place(text, *w.span())) for w in words
                ]
        return [
            (start, end, self._capitalised(new) if self._opens(text, start) else new)
            for start, end, new in replacements
        ]

    def opening_capitals(self, text: str) -> list[Replacement]:
        """For a text that is all in lower case, a capital wherever a sentence seems to start."""
        if not self._lacks_capitals(text):
            return []
        found = (
            match for match in _SMALL_OPENING.finditer(text) if self._opens(text, match.start())
        )
        return [(match.start(), match.end(), self._capitalised(match[0])) for match in found]

    def names(self, text: str) -> list[Replacement]:
        """Of words in lower case with tabs between them, those that are usually capitalised."""
        if not self._lacks_capitals(text):
            return []
        casings, found = self._known.casings, _SMALL_WORD.finditer(text)
        words = ((w, self.usual(w[0])) for w in found if not casings(w[0]) & SEEN_IN_LOWER_CASE)
        return [
            (word.start(), word.end(), usual)
            for word, usual in words
            if usual and not usual.islower()
        ]

    def usual(self, word: str, mark: str = "") -> str | None:
        """How the word is written inside a sentence, if that is known. `mark` may be its last."""
        spellings = list(self._in_lower_case(word))
        for small, key in ((s, key) for s in spellings for key in (s + mark, s)):
            casings = self._known.casings(key)
            is_name = self._known.tag(key) in self._capitalised_tags
            if casings & SEEN_CAPITALISED_INSIDE and (is_name or not casings & SEEN_IN_LOWER_CASE):
                return self._name(word, small, key)
            if casings:
                return small
        dictionary = dictionary_of(self._known.language)
        for small in spellings:
            options = [small, self._capitalised(small)]
            if self._known.language in _WITH_CAPITALISED_NOUNS:
                options.reverse()
            options = [word, *options] if len(word) <= _LONGEST_ACRONYM else [*options, word]
            if found := next((option for option in options if option in dictionary), None):
                return found
        return None

    def _lacks_capitals(self, text: str) -> bool:
        return text.islower() and self._has_capitals and not _CASELESS.search(text)

    def _small(self, word: str) -> str:
        return lower(word.replace("I", "ı") if self._known.language in WITH_DOTLESS_I else word)

    def _opens(self, text: str, place: int) -> bool:
        """Whether a stop comes before this place, other than an abbreviation's or an ordinal's."""
        if not (match := _OPENS.match(text, place)):
            return False
        before, words = fold(match["before"] or ""), self._known.words
        is_word = before in words and before.isalpha()
        return not before or f"{before}." not in words or (is_word and len(before) > 1)

    def _in_place(self, text: str, start: int, end: int) -> str:
        word, mark = text[start:end], text[end : end + 1]
        is_ending = len(word) <= _LONGEST_ENDING or self._known.language in WITH_DOTLESS_I
        if (is_ending and text[start - 1 : start] == "'") or (len(word), mark) == (1, "'"):
            return self._small(word)
        if (len(word), mark) == (1, "."):
            return word  # an initial
        if usual := self.usual(word, mark if mark in "'." else ""):
            return usual
        if _ROMAN_NUMERAL.fullmatch(word) or len(word) <= _LONGEST_ACRONYM:
            return word
        return self._small(word)

    def _in_lower_case(self, word: str) -> Iterator[str]:
        """The likeliest spelling comes first."""
        yield (small := self._small(word))
        if small != lower(word):
            yield lower(word)  # as a program writes capitals that knows no Turkish
        for shown, lost in _LOST_IN_CAPITALS.get(self._known.language, {}).items():
            for match in regex.finditer(shown, small):
                yield small[: match.start()] + lost + small[match.end() :]

    def _name(self, word: str, small: str, key: str) -> str:
        """A word that the treebank capitalises may also be an acronym."""
        if form := self._capitalised_forms.get(key):
            return form[: len(small)]
        dictionary = dictionary_of(self._known.language)
        if key != small or self._capitalised(small) in dictionary:
            return self._capitalised(small)
        is_acronym = len(word) <= _LONGEST_ACRONYM or word in dictionary
        return word if is_acronym else self._capitalised(small)

    def _capitalised(self, small: str) -> str:
        has_dot = small[0] == "i" and self._known.language in WITH_DOTLESS_I
        return ("İ" if has_dot else small[0].upper()) + small[1:] if self._has_capitals else small

    @cached_property
    def _capitalised_forms(self) -> dict[str, str]:
        forms = [form for form in self._training_forms() if not form.islower()]
        return {lower(form): form for form in reversed(forms)}

    @cached_property
    def _capitalised_tags(self) -> tuple[str, ...]:
        return ("PROPN", "NOUN") if self._known.language in _WITH_CAPITALISED_NOUNS else ("PROPN",)

    @cached_property
    def _has_capitals(self) -> bool:
        """A word that was never seen in lower case may only have opened sentences."""
        count = sum(casings != SEEN_IN_LOWER_CASE for casings in self._sampled_casings)
        return count > _LEAST_CAPITALISED * self._sample_size

    @cached_property
    def _has_small_letters(self) -> bool:
        count = sum(bool(casings & SEEN_IN_LOWER_CASE) for casings in self._sampled_casings)
        return count > _LEAST_SMALL * self._sample_size

    @property
    def _sample_size(self) -> int:
        return min(len(self._known.words), _SAMPLE)

    @property
    def _sampled_casings(self) -> Iterator[int]:
        words = itertools.islice(self._known.words, _SAMPLE)
        return (self._known.casings(word) for word in words if word[:1].islower())
