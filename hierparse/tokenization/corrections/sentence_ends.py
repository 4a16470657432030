"""Where sentences end: among quotes and brackets, and in text that has no end to offer."""

import unicodedata
from collections.abc import Iterable, Sequence

import regex

from hierparse.text.normalization import lower
from hierparse.text.offsets import Span
from hierparse.text.plain_view import ONE_FOR_ONE
from hierparse.text.spans import number_at, set_apart
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections.marks import PairedMarks
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.trained.inventory import SEEN_IN_LOWER_CASE
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS

# A sentence ends with a token whose `sentence_end` is above this.
THRESHOLD = 0.5

# A tokenizer is too cautious where a stop stands between a word and a capital.
_THRESHOLD_BEFORE_CAPITAL = 0.1
_STOP_BEFORE_CAPITAL = regex.compile(r"(?<=\p{L}{2}|\p{L} \d+)([.?!]+) ?[\"(]?\p{Lu}")
# It often takes a number with a stop for an ordinal, or for the number of an item.
_STOP_AFTER_NUMBER = regex.compile(
    r"\.(?<=(?P<before>\p{L}+)\.? (?P<number>\d{1,4})\.)"
    r"(?= \"?(?P<next>\p{Lu}\p{Ll}*)(?![\w.]))"
)
# Scripts without capitals give it less to go by. Their own stops mean nothing but an end, unless
# they are in brackets. An Arabic abbreviation with a full stop is shorter than this word.
_STOP_IN_CASELESS_TEXT = regex.compile(
    r"(?:[。।؟?!](?<=[\p{Lo}\p{Lm}]\p{M}*.)[。।؟?!]*+|\.(?<=\p{Arabic}{3}\.)(?= ))"
    r"(?= ?[\w「『(])(?<![「『(《][^」』)》]{0,200})"
)
# A capital that is not part of a name or a title, after initials or after a word with no stop.
_CAPITAL_AFTER_INITIALS = regex.compile(
    r"\p{Lu}(?<=[\p{Ll}\d] (?:\p{Lu}{1,4}\.)+ .)\p{Ll}+(?=,? \p{Ll})"
)
_CAPITAL_AFTER_WORD = regex.compile(r"\p{Lu}(?<=(?P<before>\w+) .)\p{Ll}+(?=,? \p{Ll})")
# After these nouns a letter is no initial, so the capital that follows it opens a sentence. A
# noun such as `plan` may also stand before a name: `the plan J. Smith made`.
_STOP_AFTER_LETTERED_NOUN = regex.compile(
    r"\.(?<=\b(?:(?i:[vw]itamin|витамин|h[eé]patit)\w* \p{Lu}|World War I)\.)"
    r"(?= \p{Lu}\p{Ll})"
)
# In letters, these are capitalised out of respect.
_POLITE_TAGS = ("DET", "PRON")
# With no stop before it, the capital of an unknown word is mostly that of a name.
_THRESHOLD_BEFORE_NAME = 0.97

# A forced cut leaves at least this many tokens before it, or a long text would fall into crumbs.
_SHORTEST_CUT = 100


def end_before_capitals(text: str, tokens: list[Token]) -> None:
    """Settles a tokenizer's doubts about stops that are tokens of their own."""
    for number in [k for k, t in enumerate(tokens) if t.sentence_end > _THRESHOLD_BEFORE_CAPITAL]:
        token = tokens[number]
        match = token.sentence_end <= THRESHOLD and _STOP_BEFORE_CAPITAL.match(text, token.start)
        if match and match.end(1) == token.end:
            tokens[number] = token._replace(sentence_end=1.0)


def end_after_numbers(text: str, tokens: list[Token], known: KnownWords) -> None:
    """Ends a sentence before a word that is capitalised only to open one: *chapter 4. It is*."""
    for match in _STOP_AFTER_NUMBER.finditer(text):
        number = number_at(tokens, match.start("number"))
        is_of_item = tokens[number - 1].sentence_end > THRESHOLD
        # After an article it is an ordinal, as in German `das 2. Mal`.
        before = match["before"].lower()
        may_be_article = before in known.function_words and known.tag(before) != "ADP"
        is_ordinal = may_be_article and tokens[number].end > match.start()
        if match["next"].lower() in known.function_words and not (is_of_item or is_ordinal):
            _end_at(text, tokens, match.span())


def end_after_initials(text: str, tokens: list[Token], known: KnownWords) -> None:
    """Ends a sentence at a letter that only looks like an initial: *Take route D. It is short*."""
    for match in _CAPITAL_AFTER_INITIALS.finditer(text) if known.words else ():
        if lower(match[0]) in known.function_words:
            _end_before(tokens, match.start())
    for match in _STOP_AFTER_LETTERED_NOUN.finditer(text):
        _end_at(text, tokens, match.span())


def end_before_function_words(text: str, tokens: list[Token], known: KnownWords) -> None:
    """Ends a heading that has lost its line break."""
    for match in _CAPITAL_AFTER_WORD.finditer(text) if known.words else ():
        if (word := lower(match[0])) not in known.function_words:
            continue
        is_opening = known.casings(word) == SEEN_IN_LOWER_CASE
        is_polite = known.tag(word) in _POLITE_TAGS
        if is_opening and not is_polite and lower(match["before"]) not in known.function_words:
            _end_before(tokens, match.start())


def _end_before(tokens: list[Token], start: int) -> None:
    if tokens[number := number_at(tokens, start) - 1].end == start - 1:
        tokens[number] = tokens[number]._replace(sentence_end=1.0)


def go_on_before_names(text: str, tokens: list[Token], known: KnownWords) -> None:
    """Takes back doubtful ends without a stop, unless the next word is usually in lower case."""
    for number in [k for k, t in enumerate(tokens[:-1]) if t.sentence_end > THRESHOLD]:
        token, word = tokens[number], text[slice(*tokens[number + 1][:2])]
        is_doubtful = token.sentence_end < _THRESHOLD_BEFORE_NAME and text[token.end - 1].isalnum()
        if is_doubtful and word.istitle() and not known.casings(lower(word)) & SEEN_IN_LOWER_CASE:
            tokens[number] = token._replace(sentence_end=THRESHOLD / 2)


def end_at_caseless_stops(text: str, tokens: list[Token]) -> None:
    """In a script without capitals, a stop ends a sentence and is never part of a word."""
    for match in () if text.isascii() else _STOP_IN_CASELESS_TEXT.finditer(text):
        _end_at(text, tokens, match.span())


def _end_at(text: str, tokens: list[Token], stop: Span) -> None:
    """Ends a sentence with this stop, which is first split from any word that it is part of."""
    first, after = stop
    start, end = tokens[number_at(tokens, after - 1)][:2]
    if start < first or end > after:
        set_apart(text, tokens, [stop])
    number = number_at(tokens, after - 1)
    tokens[number] = tokens[number]._replace(sentence_end=1.0)


def settle_marks(text: str, tokens: list[Token]) -> None:
    """Moves each sentence end back over opening punctuation, or on over closing punctuation."""
    marks = PairedMarks(text)
    for given in [k for k, token in enumerate(tokens[:-1]) if token.sentence_end > THRESHOLD]:
        last = given
        while last >= 0 and marks.opens(tokens[last]):
            last -= 1
        while last >= given and last + 1 < len(tokens) and marks.closes(tokens[last + 1]):
            last += 1
        if last != given:
            probability = tokens[given].sentence_end
            tokens[given] = tokens[given]._replace(sentence_end=0.0)
            if last >= 0:
                tokens[last] = tokens[last]._replace(sentence_end=probability)


def end_no_sentence(tokens: list[Token], spans: Iterable[Span]) -> None:
    """Takes the sentence end from every token that ends in one of these spans."""
    for start, end in spans:
        for number in range(number_at(tokens, start), number_at(tokens, end)):
            tokens[number] = tokens[number]._replace(sentence_end=0.0)


def best_cut(text: str, tokens: Sequence[Token]) -> int:
    """How many of these tokens, which have too many words for a sentence, should make the first."""
    fitting = words = 0
    while (words := words + (len(tokens[fitting].words) or 1)) <= MAX_SENTENCE_WORDS:
        fitting += 1
    if not fitting:
        return 1  # a multiword token that is over the limit by itself
    marks = PairedMarks(text := text.translate(ONE_FOR_ONE))

    def merit(count: int) -> tuple[bool, float, bool, bool, bool, int]:
        last, following = tokens[count - 1], tokens[count]
        is_punctuation = unicodedata.category(text[last.end - 1]).startswith("P")
        parts_a_mark = marks.opens(last) or marks.closes(following)
        is_spaced, is_capital = last.end < following.start, text[following.start].isupper()
        return not parts_a_mark, last.sentence_end, is_spaced, is_punctuation, is_capital, count

    return max(range(min(_SHORTEST_CUT, fitting), fitting + 1), key=merit)
