"""The training words, each with its usual tag and the casing it was seen in."""

from collections import Counter
from collections.abc import Iterable, Sequence

from hierparse.tokenization.trained.characters import fold
from hierparse.tokenization.trained.written import WrittenSentence

MULTIWORD = "multiword"  # the tag of a multiword token as a whole

# A word that is capitalised only to open a sentence is a strong sign that one has just ended.
SEEN_IN_LOWER_CASE, SEEN_CAPITALISED_INSIDE = 1, 2
CASINGS = 4

_MAX_WORDS = 60_000

# How often each folded form was seen with a tag and a casing.
Sightings = Counter[tuple[str, str, int]]


def count_sightings(sentences: Iterable[WrittenSentence]) -> Sightings:
    sightings: Sightings = Counter()
    for sentence in sentences:
        is_inside = False
        for token in sentence.tokens:
            forms = list(zip(token.words or [token.form], token.tags, strict=True))
            for form, tag in [*forms, (token.form, MULTIWORD)] if token.words else forms:
                sightings[fold(form), tag, _casing(form, is_inside)] += 1
            is_inside = is_inside or token.form[0].isalpha()
    return sightings


def build_lexicon(sightings: Sightings, tags: Sequence[str]) -> dict[str, int]:
    """Each form's entry: `CASINGS` times the number of its tag, from 1, plus its casing."""
    numbers = {tag: number for number, tag in enumerate(tags, start=1)}
    lexicon: dict[str, int] = {}
    for (form, tag, casing), _ in sightings.most_common():
        if form in lexicon or len(lexicon) < _MAX_WORDS:
            lexicon[form] = lexicon.get(form, CASINGS * numbers.get(tag, 1)) | casing
    return lexicon


def _casing(form: str, is_inside: bool) -> int:
    if form[:1].islower():
        return SEEN_IN_LOWER_CASE
    return SEEN_CAPITALISED_INSIDE if is_inside and form[:1].isupper() else 0
