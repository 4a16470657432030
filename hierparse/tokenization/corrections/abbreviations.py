"""Abbreviations that a tokenizer's treebank lacks, most of them listed by Wikimedia's sentencex."""

import functools
from collections.abc import Iterator

import regex
import sentencex

from hierparse.text.offsets import Span
from hierparse.text.spans import number_at
from hierparse.text.tokens import Token
from hierparse.tokenization.known_words import KnownWords

# It looks for the stop first. Initials are left to the tokenizer.
_WORD_WITH_STOP = regex.compile(
    r"\.(?<=(?<![\w.'/\-])(?P<word>[\p{L}\p{M}]{2,12}|(?:\p{L}{1,3}\.){1,4}\p{L}{1,3})\.)"
    r"(?=[,;:]| [\"'(]?(?P<next>\w+))"
)
# As German writes `z. B.` and `i. d. R.`.
_SPACED_LETTERS = regex.compile(r"(?<![\w.'/\-])\p{Ll}\.(?: \p{L}\.){1,3}(?= [\"'(]?(?P<next>\w+))")
# As in `p. 7` and `Roe v. Wade`. After a number it is a unit, which may end a sentence.
_LONE_LETTER = regex.compile(r"\.(?<=(?:\D |\()(?P<letter>\p{Ll})\.)(?= (?P<next>\w+))")
_LETTER_WITH_STOP = regex.compile(r"\p{L}\.")


def abbreviations(text: str, known: KnownWords) -> Iterator[Span]:
    """Each abbreviation with its stop, where the sentence plainly goes on after it."""
    if not known.language:
        return
    for match in _WORD_WITH_STOP.finditer(text):
        word = match["word"]
        if _is_listed(word, known.language) and _goes_on(word, match["next"] or "", known):
            yield match.start("word"), match.end()
    for match in _LONE_LETTER.finditer(text):
        if known.function_words.isdisjoint([match["letter"], match["next"].lower()]):
            yield match.start("letter"), match.end()
    for match in _SPACED_LETTERS.finditer(text):
        *letters, last = _LETTER_WITH_STOP.finditer(text, *match.span())
        yield from (letter.span() for letter in letters)
        if match["next"].islower() or match["next"].lower() not in known.function_words:
            yield last.span()


def unlisted_abbreviations(text: str, tokens: list[Token], known: KnownWords) -> Iterator[Span]:
    """Each new word whose stop the tokenizer left on it, before a digit or a word in lower case."""
    for match in _WORD_WITH_STOP.finditer(text):
        span, following = (match.start("word"), match.end()), (match["next"] or "")[:1]
        goes_on = following.islower() or following.isdigit()
        is_new = text[slice(*span)].lower() not in known.words
        if goes_on and is_new and tokens[number_at(tokens, span[0])][:2] == span:
            yield span


def _goes_on(word: str, following: str, known: KnownWords) -> bool:
    """The lists ignore case, and also have ordinary words, such as `may` and `no`."""
    if f"{word.lower()}." in known.words:
        return False  # the treebank has taught the tokenizer about this one
    if word.lower() in known.common_words:
        return not word.islower() and following.isdigit()
    if not following or following[0].islower():
        return True
    if word.isupper():
        return False  # an acronym or a Roman numeral often ends a sentence
    if following[0].isdigit():
        return True
    if following.lower() in known.function_words:
        return False
    return not word.islower() or (bool(known.words) and word not in known.words)


def _is_listed(word: str, language: str) -> bool:
    """sentencex does not show its lists, but it ends no sentence after a word that is on one."""
    return not _ends_sentence(word, language) and _ends_sentence("anything", language)


@functools.lru_cache(maxsize=1 << 16)
def _ends_sentence(word: str, language: str) -> bool:
    return len(sentencex.segment(language, f"with {word}. Name and more")) > 1
