"""Rewrites training sentences to show what real text has and an edited treebank lacks."""

import itertools
from collections.abc import Callable, Sequence
from random import Random

from hierparse.text.normalization import lower
from hierparse.tokenization.trained.written import WrittenSentence, WrittenToken

_SHUFFLE_RATE = 0.5
_PARAGRAPH_RATE = 0.04
_INNER_STOP_RATE = 0.08
_BARE_ENDING_RATE = 0.3  # of paragraphs, as in a heading
_INNER_BARE_ENDING_RATE = 0.015  # of sentences, as in a heading that has lost its line break
_LOWER_CASE_RATE = 0.06  # of paragraphs
_STOPS = frozenset(".?!。？！")
_UNKNOWN_SYMBOL = "\N{SNOWMAN}"  # stands for emoji and all else without an embedding

# For a treebank that has none. Its stop is a token, as the stops that it does have are.
_INITIAL = [WrittenToken("A", space_after=False), WrittenToken("."), WrittenToken("Name")]

Tokens = list[WrittenToken]


def augment(
    sentences: Sequence[WrittenSentence], inner_stops: Sequence[Tokens], random: Random
) -> list[WrittenSentence]:
    paragraphs: list[list[WrittenSentence]] = []
    for tokens, opens_paragraph, teaches_words in sentences:
        if opens_paragraph or not paragraphs or random.random() < _PARAGRAPH_RATE:
            paragraphs.append([])
        if inner_stops and random.random() < _INNER_STOP_RATE:
            tokens = insert_phrase(tokens, random.choice(inner_stops), random)
        paragraphs[-1].append(WrittenSentence(_vary(tokens, random), False, teaches_words))
    augmented = []
    for paragraph in paragraphs:
        # Its last sentence stays last, for many of those end without a stop.
        *body, last = paragraph
        if random.random() < _SHUFFLE_RATE:
            random.shuffle(body)
        if random.random() < _BARE_ENDING_RATE:
            last = _without_stop(last)
        if random.random() < _LOWER_CASE_RATE:
            first, *others = map(_in_lower_case, [*body, last])
        else:
            for number, following in enumerate([*body, last][1:]):
                is_marked = following.tokens[0].form[0].isupper()
                if is_marked and random.random() < _INNER_BARE_ENDING_RATE:
                    body[number] = _without_stop(body[number])
            first, *others = *body, last
        augmented += [first._replace(opens_paragraph=True), *others]
    return augmented


def _without_stop(sentence: WrittenSentence) -> WrittenSentence:
    if not _ends_with_stop(sentence.tokens):
        return sentence
    *tokens, last, _ = sentence.tokens
    return sentence._replace(tokens=[*tokens, last._replace(space_after=True)])


def _in_lower_case(sentence: WrittenSentence) -> WrittenSentence:
    return sentence._replace(tokens=[_recased(token, lower) for token in sentence.tokens])


def _recased(token: WrittenToken, change: Callable[[str], str]) -> WrittenToken:
    return token._replace(form=change(token.form), words=tuple(map(change, token.words)))


def with_usual_spacing(tokens: Tokens) -> Tokens:
    """The tokens without the spaces that some treebanks put inside brackets and before stops."""
    spaced, is_quoted = [], False
    for token, following in itertools.pairwise(tokens):
        is_quoted ^= token.form == '"'
        opens = token.form == "(" or (is_quoted and token.form == '"')
        closes = following.form[0] in ".,;:?!)" or (is_quoted and following.form == '"')
        spaced.append(token._replace(space_after=False) if opens or closes else token)
    return [*spaced, tokens[-1]]


def _vary(tokens: Tokens, random: Random) -> Tokens:
    for change, rate in _CHANGES:
        if random.random() < rate:
            tokens = change(tokens, random)
    return tokens


def _ends_with_stop(tokens: Tokens) -> bool:
    return len(tokens) > 1 and tokens[-1].form in _STOPS


def _changed(tokens: Tokens, place: int, token: WrittenToken) -> Tokens:
    changed = tokens.copy()
    changed[place] = token
    return changed


def _respace_last_mark(tokens: Tokens, random: Random) -> Tokens:
    if len(tokens) < 2 or tokens[-1].form[0].isalnum() or not tokens[-2].form[-1].isalnum():
        return tokens
    return _changed(tokens, -2, tokens[-2]._replace(space_after=not tokens[-2].space_after))


def _change_stop(tokens: Tokens, random: Random) -> Tokens:
    if not _ends_with_stop(tokens):
        return tokens
    return _changed(tokens, -1, tokens[-1]._replace(form=random.choice("?!")))


def _space_after_mark(tokens: Tokens, random: Random) -> Tokens:
    """People put such a space between two sentences, even in a script that has no spaces."""
    marks = [
        place for place, token in enumerate(tokens) if token.form in _STOPS or token.form == ","
    ]
    if not marks:
        return tokens
    place = random.choice(marks)
    return _changed(tokens, place, tokens[place]._replace(space_after=True))


def _enclose(tokens: Tokens, random: Random) -> Tokens:
    """Puts quotes or brackets around the sentence, or around a token."""
    start, end, pairs = 0, len(tokens), ['""', '""', "()"]
    if random.random() < 0.4:
        start = random.randrange(len(tokens))
        # In e-mail, a closing angle bracket mostly ends a sentence. Elsewhere it does not.
        end, pairs = start + 1, [*pairs, "<>", "[]"]
    opening, closing = tuple(random.choice(pairs))
    last = tokens[end - 1]
    enclosed = [
        WrittenToken(opening, space_after=False),
        *tokens[start : end - 1],
        last._replace(space_after=False),
        WrittenToken(closing, last.space_after),
    ]
    return [*tokens[:start], *enclosed, *tokens[end:]]


def _capitalise_a_word(tokens: Tokens, random: Random) -> Tokens:
    place = random.randrange(len(tokens))
    token = tokens[place]
    if token.words or (place > 0 and not tokens[place - 1].form[-1].isalpha()):
        return tokens
    return _changed(tokens, place, token._replace(form=token.form.capitalize()))


def _upper_case_a_word(tokens: Tokens, random: Random) -> Tokens:
    place = random.randrange(len(tokens))
    return _changed(tokens, place, _recased(tokens[place], str.upper))


def _join_next_sentence(tokens: Tokens, random: Random) -> Tokens:
    if not _ends_with_stop(tokens):
        return tokens
    return _changed(tokens, -1, tokens[-1]._replace(space_after=False))


def _insert_symbol(tokens: Tokens, random: Random) -> Tokens:
    place = random.randrange(len(tokens))
    token = tokens[place]
    if place == len(tokens) - 1 or not token.form[-1].isalnum():
        return tokens
    before = token._replace(space_after=token.space_after and random.random() < 0.5)
    symbol = WrittenToken(_UNKNOWN_SYMBOL, token.space_after and random.random() < 0.8)
    return [*tokens[:place], before, symbol, *tokens[place + 1 :]]


# Each change, and the share of sentences that it is tried on.
_CHANGES = [
    (lambda tokens, _: with_usual_spacing(tokens), 0.15),
    (_respace_last_mark, 0.03),
    (_join_next_sentence, 0.01),
    (_change_stop, 0.015),
    (_space_after_mark, 0.05),
    (_capitalise_a_word, 0.05),
    (_upper_case_a_word, 0.03),
    (_insert_symbol, 0.03),
    (_enclose, 0.03),
]


def find_inner_stops(sentences: Sequence[WrittenSentence]) -> list[Tokens]:
    """The phrases around full stops that end no sentence. Training repeats these rare cases."""
    phrases = []
    for tokens, _, _ in sentences:
        for place, token in enumerate(tokens[:-1]):
            start = place - 1 if token.form == "." else place
            if token.form[-1] == "." and start >= 0 and tokens[place + 1].form[0].isalnum():
                *phrase, following = tokens[start : place + 2]
                phrases.append([*phrase, following._replace(space_after=token.space_after)])
    if not any(_is_initial(phrase[0].form) for phrase in phrases):
        phrases += [_INITIAL] * max(len(phrases), 1)
    return phrases


def insert_phrase(tokens: Tokens, phrase: Tokens, random: Random) -> Tokens:
    """Half the phrases lose their last word. An initial becomes any letter of the sentence.

    Some abbreviations become the start of one of its words, as if the treebank had never seen them.
    """
    places = [
        place
        for place, (before, after) in enumerate(itertools.pairwise(tokens), start=1)
        if before.space_after and before.form[-1].isalpha() and after.form[0].isalpha()
    ]
    if not places:
        return tokens
    place = random.choice(places)
    first = phrase[0].form
    if _is_initial(first):
        letter = tokens[random.choice(places)].form[0].upper()[0]
        phrase = [phrase[0]._replace(form=letter + first[1:]), *phrase[1:]]
    elif (letters := first.removesuffix(".")).isalpha() and random.random() < 0.3:
        word, size = tokens[random.choice(places)].form, random.randint(3, 6)
        if letters.islower() and word.isalpha() and len(word) > size + 1:
            phrase = [phrase[0]._replace(form=first.replace(letters, word[:size])), *phrase[1:]]
    if random.random() < 0.5:
        phrase = phrase[:-1]
    return [*tokens[:place], *phrase, *tokens[place:]]


def _is_initial(form: str) -> bool:
    return form[0].isupper() and form[1:] in ("", ".")
