"""Full stops that end no sentence are rare, so training repeats them in other sentences."""

import itertools
from collections.abc import Sequence
from random import Random

from hierparse.tokenization.trained.written import WrittenSentence, WrittenToken

# For a treebank that has none. Its stop is a token, as the stops that it does have are.
_INITIAL = [WrittenToken("A", space_after=False), WrittenToken("."), WrittenToken("Name")]

Tokens = list[WrittenToken]


def find_inner_stops(sentences: Sequence[WrittenSentence]) -> list[Tokens]:
    """The phrases around full stops that end no sentence, such as those of abbreviations."""
    phrases = []
    for tokens, _ in sentences:
        for place, token in enumerate(tokens[:-1]):
            start = place - 1 if token.form == "." else place
            if token.form[-1] == "." and start >= 0 and tokens[place + 1].form[0].isalnum():
                *phrase, following = tokens[start : place + 2]
                phrases.append([*phrase, following._replace(space_after=token.space_after)])
    if not any(_is_initial(phrase[0].form) for phrase in phrases):
        phrases += [_INITIAL] * max(len(phrases), 1)
    return phrases


def insert_phrase(tokens: Tokens, phrase: Tokens, random: Random) -> Tokens:
    """An initial becomes any letter of the sentence, and half the phrases lose their last word."""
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
    if random.random() < 0.5:
        phrase = phrase[:-1]
    return [*tokens[:place], *phrase, *tokens[place:]]


def _is_initial(form: str) -> bool:
    return form[0].isupper() and form[1:] in ("", ".")
