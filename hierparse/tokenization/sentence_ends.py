"""Where sentences end: among quotes and brackets, and in text that has no end to offer."""

import unicodedata
from collections.abc import Sequence

import regex

from hierparse.tokenization.contract import Token
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS

# A sentence ends with a token whose `sentence_end` is above this.
THRESHOLD = 0.5

# A forced cut leaves at least this many tokens before it, or a long text would fall into crumbs.
_SHORTEST_CUT = 100

_ALWAYS_OPENS = regex.compile(r"[\p{Ps}¿¡]+")
_ALWAYS_CLOSES = regex.compile(r"\p{Pe}+")
_QUOTES = regex.compile(r"\p{Quotation_Mark}+")
_DASHES = regex.compile(r"\p{Pd}+")


def opens(text: str, token: Token) -> bool:
    """Whether the token is a mark that belongs to what follows.

    Languages use the same quote for either end, so its spacing decides where it can.
    """
    form, before, after = _with_neighbours(text, token)
    if _ALWAYS_OPENS.fullmatch(form):
        return True
    if after == " " or not (_QUOTES.fullmatch(form) or _DASHES.fullmatch(form)):
        return False
    return before == " " or (unicodedata.category(form[0]) == "Pi" and after.isalnum())


def closes(text: str, token: Token) -> bool:
    """Whether the token is a quote or a bracket that is written onto what it closes."""
    form, before, after = _with_neighbours(text, token)
    if before == " ":
        return False
    if _QUOTES.fullmatch(form) and not opens(text, token):
        return not after.isalnum() or unicodedata.category(form[0]) == "Pf"
    return _ALWAYS_CLOSES.fullmatch(form) is not None


def settle_marks(text: str, tokens: list[Token]) -> list[Token]:
    """Moves each sentence end back over opening punctuation, or on over closing punctuation."""
    tokens = tokens.copy()
    for given in [k for k, token in enumerate(tokens[:-1]) if token.sentence_end > THRESHOLD]:
        last = given
        while last >= 0 and opens(text, tokens[last]):
            last -= 1
        while last >= given and last + 1 < len(tokens) and closes(text, tokens[last + 1]):
            last += 1
        if last != given:
            probability = tokens[given].sentence_end
            tokens[given] = tokens[given]._replace(sentence_end=0.0)
            if last >= 0:
                tokens[last] = tokens[last]._replace(sentence_end=probability)
    return tokens


def best_cut(text: str, tokens: Sequence[Token]) -> int:
    """How many of these tokens, which have too many words for a sentence, should make the first."""
    fitting = words = 0
    while (words := words + (len(tokens[fitting].words) or 1)) <= MAX_SENTENCE_WORDS:
        fitting += 1
    if not fitting:
        return 1  # a multiword token that is over the limit by itself

    def merit(count: int) -> tuple[bool, float, bool, bool, bool, int]:
        last, following = tokens[count - 1], tokens[count]
        is_punctuation = unicodedata.category(text[last.end - 1]).startswith("P")
        parts_a_mark = opens(text, last) or closes(text, following)
        is_spaced, is_capital = last.end < following.start, text[following.start].isupper()
        return not parts_a_mark, last.sentence_end, is_spaced, is_punctuation, is_capital, count

    return max(range(min(_SHORTEST_CUT, fitting), fitting + 1), key=merit)


def _with_neighbours(text: str, token: Token) -> tuple[str, str, str]:
    before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
    return text[token.start : token.end], before or " ", after or " "
