"""Tells a text's language by its letters, with py3langid, and by the common words that it has."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import regex

from hierparse.languages.dictionaries import dictionary_of
from hierparse.languages.names import language_code
from hierparse.text.addresses import address_spans
from hierparse.text.normalization import lower
from hierparse.text.scripts import UNSPACED
from hierparse.text.typography import plain
from hierparse.text.variants import VARIANTS

COMMON_WORDS = 2_000  # of each language

_WORD = regex.compile(r"(?<![\w#@'])\p{L}[\p{L}\p{M}]*(?![\w.]\w)")
_LATIN = regex.compile(r"\p{Latin}")
# In a script without spaces, a few letters count as a word.
_UNSPACED = regex.compile(rf"[{UNSPACED}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]{{1,3}}")
# py3langid's names for varieties that our models count as one language.
_VARIETIES = {"ary": "ar", "arz": "ar", "hbo": "he", "uzs": "uz", "wuu": "zh", "yue": "zh"}
_NO_LANGUAGE = "zxx"

# The costs are in nats. All these numbers were chosen on short and long samples of the dev sets.
_COST_OF_TRANSFER, _COST_OF_UNSERVED = 2.0, 6.9
# So much is written in these that a word which several languages share is most likely theirs.
_WIDELY_WRITTEN, _BONUS = {"ar", "de", "en", "es", "fr", "it", "ja", "pt", "ru", "zh"}, 1.5
# The letters of the language whose words fit best cost no more, which finds a transliteration.
_MOST_COST_OF_LETTERS = 3.0
_COST_OF_WORD, _WEIGHT_OF_WORDS = 0.5, 1.5
# A language without a list of words is taken to have this share of the best list's evidence.
_SHARE_WITHOUT_LIST = 0.7

_LEAST_LETTERS, _LEAST_PROBABILITY = 2, 0.25
_PLAIN_SHARE = 0.75
_WORDS_BEYOND_NAMES = 7


class Detector:
    """`words` has those of each language or treebank, the most frequent first.

    Other languages are taken to be rare, unless they are among those parsed `by_transfer`.
    """

    def __init__(
        self, words: Mapping[str, Iterable[str]], by_transfer: Collection[str] = ()
    ) -> None:
        listed = {name: language_code(name) or name for name in words}
        others = sorted(set(letter_languages().values()) - set(listed.values()))
        self._names, codes = [*listed, *others], [*listed.values(), *others]
        self._listed = len(listed)
        # For each of our languages, which of py3langid's names count for it.
        self._is_variety = np.array(codes)[:, None] == np.array(list(letter_languages().values()))
        costs = (_COST_OF_TRANSFER if code in by_transfer else _COST_OF_UNSERVED for code in others)
        bonuses = (_BONUS * (code in _WIDELY_WRITTEN) for code in listed.values())
        self._prior = np.array([*bonuses, *(-cost for cost in costs)])
        self._evidence: dict[str, list[tuple[int, float]]] = defaultdict(list)
        # By Zipf's law, a word's rank tells how much likelier it is than in another language.
        weights = [math.log1p(4 * COMMON_WORDS / (rank + 10)) for rank in range(COMMON_WORDS)]
        for number, (name, its_words) in enumerate(words.items()):
            bare = (word.rstrip("-") for word in its_words)  # as the Maltese article *il-*
            listed_words = dict.fromkeys(filter(_WORD.fullmatch, bare))
            for word, weight in zip(listed_words, weights, strict=False):
                for spelling in _in_each_script(word, listed[name]):
                    self._evidence[spelling].append((number, weight))

    def detect(self, text: str) -> str | None:
        """The likeliest language, or None if the text does not tell."""
        if sum(map(len, words_in(text))) < _LEAST_LETTERS:
            return None
        name, probability = next(iter(self.probabilities(text).items()))
        return name if probability >= _LEAST_PROBABILITY else None

    def probabilities(self, text: str) -> dict[str, float]:
        """The likeliest language comes first."""
        by_letters, by_words = self._by_letters(text), self._by_words(words_in(text))
        # The lists say nothing of a script without spaces, and so cannot overrule its letters.
        if by_words[fitting := by_words.argmax()] > 0 and not _UNSPACED.search(text):
            is_lacking = by_letters[fitting] == -np.inf  # py3langid has no say
            by_letters[fitting] = (
                0 if is_lacking else max(by_letters[fitting], -_MOST_COST_OF_LETTERS)
            )
        scores = by_letters + by_words + self._prior
        odds = np.exp(scores - scores.max())
        shares = (odds / odds.sum()).tolist()
        return {self._names[k]: shares[k] for k in np.argsort(-scores, kind="stable").tolist()}

    def _by_letters(self, text: str) -> np.ndarray:
        import py3langid

        ranked = dict(py3langid.rank(text := _without_addresses(text)))
        scores = np.array([ranked[name] for name in letter_languages()])
        # Naive Bayes grows too sure of itself on a long text.
        scores = (scores - scores.max()) / len(f"{text} ".encode()) ** 0.5
        return np.where(self._is_variety, scores, -np.inf).max(1)

    def _by_words(self, words: list[str]) -> np.ndarray:
        # The pieces of a script without spaces are on no list, whatever their language.
        totals = [-_COST_OF_WORD * sum(not _UNSPACED.search(word) for word in words)] * self._listed
        for number, weight in itertools.chain(*(self._evidence.get(lower(w), ()) for w in words)):
            totals[number] += weight
        totals += [_SHARE_WITHOUT_LIST * max([0, *totals])] * (len(self._names) - self._listed)
        return _WEIGHT_OF_WORDS * np.array(totals) / max(len(words), 1) ** 0.75


@functools.cache
def letter_languages() -> dict[str, str]:
    """Our code for each name that py3langid has. The first call takes a second."""
    import py3langid

    names = sorted(name for name, _ in py3langid.rank("") if name != _NO_LANGUAGE)
    return {name: _VARIETIES.get(name) or language_code(name) or name for name in names}


def words_in(text: str) -> list[str]:
    """The words of letters. Text in capitals gives them in lower case."""
    text = _without_addresses(text)
    words: list[str] = _WORD.findall(lower(text) if text.isupper() else text)
    return words if text.isascii() else [p for w in words for p in _UNSPACED.findall(w) or [w]]


def has_mostly(known: Collection[str], words: list[str]) -> bool:
    """Whether so many of the words are `known` that no `Detector` need be started."""
    return sum(lower(word) in known for word in words) > _PLAIN_SHARE * len(words)


def may_be_in(language: str, known: Collection[str], text: str) -> bool:
    """Whether the text has that language's words, or may be a symbol, a name or a short loan."""
    if has_mostly(known, words := words_in(text)):
        return True
    if not any(map(_LATIN.match, words)):
        return sum(map(len, words)) <= _LEAST_LETTERS
    small = [word for word in words if word == word.lower()]
    if len(words) < (3 if small else _WORDS_BEYOND_NAMES):
        return True
    # A dictionary has many words of other languages, and so is not asked about capitalised ones.
    unknown = [word for word in small if word not in known and word not in dictionary_of(language)]
    capitalised = [word for word in words if word != word.lower() and lower(word) not in known]
    is_loan = len(small) == len(words) and len(unknown) < 3
    is_name = not unknown and len(words) < 4
    return is_loan or is_name or len(unknown) + len(capitalised) < (1 - _PLAIN_SHARE) * len(words)


def _in_each_script(word: str, language: str) -> Collection[str]:
    back = VARIANTS[language].back if language in VARIANTS else None
    return {word, back(word)} if back and word[0].islower() else [word]


def _without_addresses(text: str) -> str:
    text = plain(text)
    for start, end in sorted(address_spans(text), reverse=True):
        text = text[:start] + " " * (end - start) + text[end:]
    return text
