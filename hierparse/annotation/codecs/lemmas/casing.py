"""How a lemma is cased, by what the examples show for words of the same shape and UPOS."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from hierparse.annotation.codecs.lemmas.examples import LemmaExamples
from hierparse.annotation.codecs.lemmas.spelling import CASINGS

# Log odds: that a lemma is cased as the examples case that very lemma, and of a hopeless casing.
_KNOWN_SPELLING, _HOPELESS = 2.0, -5.0
_EVEN = [0.0] * CASINGS


def count_casings(examples: LemmaExamples) -> dict[str, list[int]]:
    """How many words took each casing, by their shape and UPOS."""
    seen: dict[str, list[int]] = defaultdict(lambda: [0] * CASINGS)
    spelling = examples.spelling
    for form, lemma, upos in dict.fromkeys(example[:3] for example in examples.all):
        spellings = spelling.casings(form, spelling.lemma(lemma)) if spelling.word(form) else ()
        if lemma in spellings:
            seen[_shape_and_upos(form, upos)][spellings.index(lemma)] += 1
    return dict(seen)


class Casings:
    def __init__(self, examples: LemmaExamples, counts: Mapping[str, Sequence[int]]) -> None:
        self._spelling, self._known = examples.spelling, examples.tagged_lemmas
        self._odds = {shape: [math.log(n + 0.1) for n in its] for shape, its in counts.items()}

    def likely(self, form: str, lemma: str, upos: str) -> list[tuple[str, float, int]]:
        """The ways to write a lemma, each with its log odds and the place of its score."""
        odds = self._odds.get(_shape_and_upos(form, upos))
        odds = odds or self._odds.get(_shape_and_upos(form[0], upos), _EVEN)
        found: dict[str, tuple[float, int]] = {}
        most = -math.inf
        for casing, written in enumerate(self._spelling.casings(form, lemma)):
            if written not in found:
                its = odds[casing] + _KNOWN_SPELLING * ((written, upos) in self._known)
                found[written], most = (its, casing), its if its > most else most
        return [
            (written, its - most, casing)
            for written, (its, casing) in found.items()
            if its - most > _HOPELESS
        ]


def _shape_and_upos(form: str, upos: str) -> str:
    """A word's shape is whether it starts with a capital, and whether it has one later."""
    first, rest = form[:1], form[1:]
    return f"{'aA'[first != first.lower()]}{'aA'[rest != rest.lower()]} {upos}"
