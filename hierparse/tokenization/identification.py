"""Tells a text's language, by py3langid and by the words that models and dictionaries know."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
import regex

from hierparse.languages import ENGLISH, code_of_treebank, language_code
from hierparse.tokenization.addresses import address_spans
from hierparse.tokenization.known_words import dictionary_of
from hierparse.tokenization.typography import plain

_WORD = regex.compile(r"(?<![\w#@'])\p{L}[\p{L}\p{M}]*(?![\w.]\w)")
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_UNSPACED_LETTERS = 3  # a word of a script without case counts once for so many letters
# py3langid's names for varieties that our models count as one language.
_VARIETIES = {"ary": "ar", "arz": "ar", "hbo": "he", "uzs": "uz", "wuu": "zh", "yue": "zh"}
_NO_LANGUAGE = "zxx"
# It takes text-speak for Naija.
_LIKE_ENGLISH = (ENGLISH, "pcm", _NO_LANGUAGE)

# Text is English if so many of its words are, whatever py3langid makes of it.
_ENGLISH_SHARE, _LEAST_FOREIGN_WORDS = 0.7, 3
_DOUBT, _SURE, _USUAL_ODDS = 0.01, 0.95, 10
# How many of a text's words a treebank, or else a dictionary, must have to be of its language.
_TREEBANK_SHARE, _DICTIONARY_SHARE = 0.6, 0.7
_GUESS_BONUS, _LEAST_WORDS = 0.15, 8


def likely_languages(text: str) -> dict[str, float]:
    """The probability of each language that py3langid knows, the likeliest first."""
    import py3langid  # slow to import

    text = _without_addresses(text)
    ranked = py3langid.rank(text)  # the first call takes a second
    # Naive Bayes grows too sure of itself on a long text.
    odds = np.exp(
        (np.array([s for _, s in ranked]) - ranked[0][1]) / len(f"{text} ".encode()) ** 0.5
    )
    totals: dict[str, float] = {}
    for (name, _), probability in zip(ranked, (odds / odds.sum()).tolist(), strict=True):
        code = _VARIETIES.get(name) or language_code(name) or name
        totals[code] = totals.get(code, 0.0) + probability
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))


def looks_english(text: str, english_words: Collection[str]) -> bool:
    """By its words alone. The dictionary is opened only if the model's own leave a doubt."""
    weights = _weighed_words(text)
    unknown = {word: weight for word, weight in weights.items() if word not in english_words}
    allowed = (1 - _ENGLISH_SHARE) * sum(weights.values())
    if sum(unknown.values()) <= allowed:
        return True
    dictionary = dictionary_of(ENGLISH)
    return sum(weight for word, weight in unknown.items() if word not in dictionary) <= allowed


def is_too_short(text: str, english_words: Collection[str]) -> bool:
    """To be sure that it is not English, which has its `ad hoc` and its `déjà vu`."""
    if not _LATIN_LETTER.search(text):
        return False
    weights, dictionary = _weighed_words(text), dictionary_of(ENGLISH)
    unknown = [word for word in weights if word not in english_words and word not in dictionary]
    is_all_foreign = len(unknown) == len(weights) and not "".join(unknown).isascii()
    found = len(_WORD.findall(text)) if is_all_foreign else sum(map(weights.__getitem__, unknown))
    if found >= _LEAST_FOREIGN_WORDS:
        return False
    # Capitals and chance hide most words of "Der Hund schläft im Haus", but its letters tell.
    is_long_enough = len(_WORD.findall(text)) > _LEAST_FOREIGN_WORDS
    return not is_long_enough or max(likely_languages(text).values()) < _SURE


def is_clearly_foreign(text: str) -> bool:
    """For a text that does not look English."""
    likely = likely_languages(text)
    is_like_english = next(iter(likely)) in _LIKE_ENGLISH
    return not is_like_english and likely[ENGLISH] + likely.get("pcm", 0) <= _DOUBT


def best_language(text: str, usual: Collection[str], possible: Collection[str] = ()) -> str:
    """One of these, unless the text is clearly in another. A close call goes to the usual ones."""
    likely = {code: share for code, share in likely_languages(text).items() if code != _NO_LANGUAGE}
    merits = {
        code: share * (_USUAL_ODDS if code in usual else 1)
        for code, share in likely.items()
        if (code in usual or code in possible) and share > _DOUBT / _USUAL_ODDS
    }
    return max(merits, key=merits.__getitem__, default=next(iter(likely)))


def untold_language(
    text: str, treebanks: Collection[str], words_of: Callable[[str], Collection[str]]
) -> str | None:
    """A treebank of a language that py3langid lacks, if it fits better than the guess."""
    likely, words = likely_languages(text), _weighed_words(text)
    untold = [treebank for treebank in treebanks if language_code(treebank) not in likely]
    if not untold or sum(words.values()) < _LEAST_WORDS:
        return None
    guessed = [treebank for treebank in treebanks if language_code(treebank) == next(iter(likely))]
    shares = {treebank: _share(words, words_of(treebank)) for treebank in [*guessed, *untold]}
    best = max(shares, key=shares.__getitem__)
    return best if best in untold and shares[best] >= _TREEBANK_SHARE else None


def language_of_treebank(forms: Sequence[str], known: Mapping[str, Collection[str]]) -> str | None:
    """One of the treebanks whose words are `known`, or another language, or None if in doubt.

    py3langid always has a guess, but people annotate languages that it has never seen.
    """
    text = " ".join(forms)
    words, guess = _weighed_words(text), next(iter(likely_languages(text)))

    def merit(treebank: str) -> float:
        return _share(words, known[treebank]) + _GUESS_BONUS * (code_of_treebank(treebank) == guess)

    dictionary = dictionary_of(guess)
    is_confirmed = bool(dictionary) and _share(words, dictionary) >= _DICTIONARY_SHARE
    best = max(known, key=merit, default=None)
    if best is not None and code_of_treebank(best) == guess and (is_confirmed or not dictionary):
        return best
    if best is not None and _share(words, known[best]) >= _TREEBANK_SHARE:
        return best
    return guess if is_confirmed else None


def _share(words: Mapping[str, float], vocabulary: Collection[str]) -> float:
    found = (weight for word, weight in words.items() if word in vocabulary)
    return sum(found) / max(sum(words.values()), 1)


def _weighed_words(text: str) -> dict[str, float]:
    """In lower case. Names say little about the language around them, so they are left out."""
    weights: dict[str, float] = {}
    text = _without_addresses(text)
    for word in _WORD.findall(text.lower() if text.isupper() else text):
        if word == word.lower():
            weight = 1 if word.islower() else max(len(word) / _UNSPACED_LETTERS, 1)
            weights[word] = weights.get(word, 0) + weight
    return weights


def _without_addresses(text: str) -> str:
    text = plain(text)
    for start, end in sorted(address_spans(text), reverse=True):
        text = text[:start] + " " * (end - start) + text[end:]
    return text
