"""Tokens by spaCy's rules and sentences by their punctuation, which need no trained model."""

import functools
import pkgutil
import re
import threading
from collections.abc import Sequence
from typing import Any

import regex

from hierparse.errors import HierparseError, needing_extra
from hierparse.languages.names import UNSPECIFIED
from hierparse.text.scripts import UNSPACED
from hierparse.text.spans import join_at, number_at
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.corrections.marks import PairedMarks
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.lexicon import Lexicon

# spaCy remembers every word that it has seen, so a pipeline is replaced after this many.
_MAX_STRINGS = 100_000

_EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X"
_OTHER_STOP = r"[\p{SB=STerm}\u0f0d--!?]"
# spaCy finds a Latin stop only after the letters of some scripts, and only before a space.
_OTHER_LETTER = r"[\p{L}--\p{Latin}--\p{Cyrillic}--\p{Greek}]\p{M}*"
_STOP_AFTER_OTHER_SCRIPT = (
    rf"[.!?](?<=[{UNSPACED}].)(?![.\d])|\.(?<=(?<![\w.])(?:\w*{_OTHER_LETTER}).)(?![.\w])"
)
# Kept from spaCy, which would leave them inside a word or cut them up.
_SET_APART = regex.compile(
    rf"{_STOP_AFTER_OTHER_SCRIPT}|(?=[^\x00-\x7f])(?:{_EMOJI}|{_OTHER_STOP})", regex.V1
)
_STOPS = regex.compile(r"[\p{Sentence_Terminal}\u0f0d]+")
_PUNCTUATION = regex.compile(r"\p{P}+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Terminal_Punctuation}]+")
_CAPITALISED_AFTER_WORD = regex.compile(r" (?<=\w )(\p{Lu}\p{Ll}+)")
_PAUSES = regex.compile(r"[,;:、]|\.\.+")

# One word in UD's English treebanks: runs of punctuation, prefixed words and phone numbers.
_UNBROKEN = re.compile(
    r"(?<![.!?])[.!?]*[!?][.!?]*|([<>*=_])\1+"
    r"|\b(?:e|anti|co|ex|mid|non|pre|pro|re|semi)-[^\W\d_]+|\b(?:\d+-){2,}\d+\b|\b\d{3}-\d{4}\b",
    re.IGNORECASE,
)

# Words that spaCy takes for contractions without their apostrophe.
_FALSE_CONTRACTIONS = frozenset("id wed whys hows whens".split())

_CLITIC = re.compile(r"n'?t|'?(?:s|m|d|ll|re|ve)|not|na|ta", re.IGNORECASE)


class RuleTokenizer:
    """`language` is spaCy's code for it."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._pipeline = _new_pipeline(language)
        self._lock = threading.Lock()
        stop_words = frozenset(self._pipeline.Defaults.stop_words)
        self.known_words = KnownWords(language, common_words=stop_words, function_words=stop_words)

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        with self._lock:  # threads would gain nothing, and not every language allows them
            if len(self._pipeline.vocab.strings) > _MAX_STRINGS:
                self._pipeline = _new_pipeline(self._language)
            found = [self._with_openers(text, self._tokens(text)) for text in texts]
            return list(map(_with_sentence_ends, texts, found))

    def _with_openers(self, text: str, tokens: list[Token]) -> list[Token]:
        """A capital on a function word hints that a heading has ended before it."""
        for match in _CAPITALISED_AFTER_WORD.finditer(text):
            if match[1].lower() in self.known_words.function_words:
                number = number_at(tokens, match.start() - 1)
                tokens[number] = tokens[number]._replace(sentence_end=0.1)
        return tokens

    def _tokens(self, text: str) -> list[Token]:
        apart: list[Token] = []

        def set_apart(match: Any) -> str:
            apart.append(Token(*match.span()))
            return " " * len(match[0])

        rest = text if text.isascii() else _SET_APART.sub(set_apart, text)
        spans = self._pipeline.tokenizer(rest).to_array(["IDX", "LENGTH"]).tolist()
        tokens = [Token(start, start + length) for start, length in spans if rest[start] != " "]
        if apart:
            tokens = sorted(tokens + apart)
        if self._language != "en":
            return tokens
        matches = _UNBROKEN.finditer(text)
        inside = {place for match in matches for place in range(match.start() + 1, match.end())}
        return _join_clitics(text, join_at(tokens, inside))


_rules_for = functools.cache(RuleTokenizer)


def corrected_rules(language: str, lexicon: Lexicon | None = None) -> CorrectedTokenizer:
    rules = _rules_for(language)
    return CorrectedTokenizer(rules, rules.known_words, lexicon)


@functools.cache
def rules_suiting(language: str) -> str:
    """The language whose rules to use: this one, or the general one if spaCy lacks it."""
    known = pkgutil.iter_modules(_import_spacy().lang.__path__)
    return language if language in (module.name for module in known) else UNSPECIFIED


def _with_sentence_ends(text: str, tokens: list[Token]) -> list[Token]:
    """A sentence ends after a stop and the punctuation after it, unless it plainly goes on."""
    starts, marks = {match.start() for match in _STOPS.finditer(text)}, PairedMarks(text)
    last = -1
    for first in [k for k, token in enumerate(tokens) if token.start in starts]:
        form = text[tokens[first].start : tokens[first].end]
        if first <= last or not _STOPS.fullmatch(form) or _PAUSES.fullmatch(form):
            continue
        last = first
        while last + 1 < len(tokens) and _trails(text, marks, tokens[last + 1]):
            last += 1
        end = tokens[last].end
        mark, following = text[tokens[last].start : end], text[end : end + 2].lstrip(" ")[:1]
        is_quoted_within = not _STOPS.fullmatch(mark) and following.islower()
        goes_on = is_quoted_within or mark in ",;:、"
        tokens[last] = tokens[last]._replace(sentence_end=0.4 if goes_on else 1.0)
    return tokens


def _trails(text: str, marks: PairedMarks, token: Token) -> bool:
    """Whether the token is punctuation that stays with a stop before it."""
    if marks.opens(token) or not _PUNCTUATION.fullmatch(text, token.start, token.end):
        return False
    if text[token.start - 1] != " " or marks.closes(token):
        return True
    is_leading = text[token.end : token.end + 1].isalnum()
    return not is_leading and _CLOSING.fullmatch(text, token.start, token.end) is not None


def _import_spacy() -> Any:
    with needing_extra("spacy", "splitting raw text by rules, and not by a trained tokenizer,"):
        import spacy  # slow to import
    return spacy


def _new_pipeline(language: str) -> Any:
    try:
        pipeline = _import_spacy().blank(language)
    except ImportError as error:
        # E048 is spaCy's code for an unknown language. Other errors name a missing package.
        cause = "it has no rules for it" if "E048" in str(error) else str(error)
        raise HierparseError(
            f"spaCy cannot tokenise the language {language!r}: {cause}. "
            "`--language xx` gives rules that suit most languages written with spaces"
        ) from error
    if language == "en":
        pipeline.tokenizer.rules = {
            word: parts
            for word, parts in pipeline.tokenizer.rules.items()
            if word.lower() not in _FALSE_CONTRACTIONS
        }
    return pipeline


def _join_clitics(text: str, tokens: list[Token]) -> list[Token]:
    """Makes a multiword token, such as `don't`, of each word and the clitics written onto it."""
    joined = tokens[:1]
    for token in tokens[1:]:
        host = joined[-1]
        if host.end == token.start and _is_clitic(
            clitic := text[token.start : token.end], form := text[host.start : host.end]
        ):
            words = (*(host.words or [form]), clitic)
            joined[-1] = Token(host.start, token.end, token.sentence_end, words)
        else:
            joined.append(token)
    return joined


def _is_clitic(form: str, host: str) -> bool:
    return host[-1].isalpha() and _CLITIC.fullmatch(form) is not None
