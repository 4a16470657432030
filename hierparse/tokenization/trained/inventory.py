"""What a tokenizer counts in its treebank before the network trains."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hierparse import migrations
from hierparse.text.addresses import personal_spans
from hierparse.tokenization.trained.characters import (
    fold,
    folded_codes_and_shapes,
    run_bounds,
    shape,
)
from hierparse.tokenization.trained.expansion import KEEP, find_edits
from hierparse.tokenization.trained.written import (
    PARAGRAPH_BREAK,
    WrittenSentence,
    WrittenToken,
    lay_out,
)
from hierparse.treebank.layout import BLANK

_MAX_EMBEDDINGS, _MAX_TAGS, _MAX_EDITS = 12_000, 30, 200

MULTIWORD = "multiword"  # the tag of a multiword token as a whole
_FUNCTION_TAGS = {"ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ", MULTIWORD}

# A word that is capitalised only to open a sentence is a strong sign that one has just ended.
SEEN_IN_LOWER_CASE, SEEN_CAPITALISED_INSIDE = 1, 2
CASINGS = 4

_MAX_WORDS = 60_000
# In a large treebank, a run needs more sightings to get an embedding: one in so many runs.
_RUNS_PER_SIGHTING = 15_000

# How often each folded form was seen with a tag and a casing.
Sightings = Counter[tuple[str, str, int]]


@dataclass(frozen=True)
class Inventory:
    """Plain JSON. All text in it is plain and folded, and none is an address or a handle.

    characters, bigrams, runs: those that have an embedding.
    edits: the edits that the network chooses from. The first keeps the character as it is.
    expansions: for each multiword token, the sequences of edits that it was seen with.
    inner_spaces: the shapes on either side of the spaces that were seen inside a token.
    """

    characters: list[str]
    bigrams: list[str]
    runs: list[str]
    tags: list[str]
    lexicon: dict[str, int]
    edits: list[str]
    expansions: dict[str, list[list[int]]]
    inner_spaces: list[list[int]]

    @classmethod
    def learn(cls, sentences: Sequence[WrittenSentence]) -> "Inventory":
        # The network must know the characters of addresses, but no more of them.
        folded = fold(lay_out(sentences)[0])
        sentences = without_personal_tokens(sentences)
        own = [sentence for sentence in sentences if sentence.teaches_words]
        tokens = [token for sentence in own for token in sentence.tokens]
        sightings = count_sightings(sentences)
        tags = _commonest((tag for _, tag, _ in sightings), _MAX_TAGS)
        multiword = [token for token in tokens if token.words]
        seen_edits = (edit for token in multiword for edit in find_edits(token.form, token.words))
        edits = list(dict.fromkeys([KEEP, *_commonest(seen_edits, _MAX_EDITS)]))
        runs = _runs(lay_out(sentences)[0])
        # Augmentation writes these into any treebank.
        always = PARAGRAPH_BREAK + ' .?!"()'
        return cls(
            characters=list(dict.fromkeys([*always, *_commonest(folded, _MAX_EMBEDDINGS, 2)])),
            bigrams=_commonest(map("".join, itertools.pairwise(folded)), _MAX_EMBEDDINGS, 3),
            runs=_commonest(runs, _MAX_EMBEDDINGS, max(len(runs) // _RUNS_PER_SIGHTING, 3)),
            tags=tags,
            lexicon=build_lexicon(sightings, tags),
            edits=edits,
            expansions=_expansions(multiword, edits),
            inner_spaces=_inner_spaces(tokens),
        )

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Inventory":
        return cls(**migrations.tokenizer_inventory(settings, _runs))

    def extended(self, sentences: Sequence[WrittenSentence]) -> "Inventory":
        """The inventory with what these sentences add. Every entry keeps its number."""
        new = Inventory.learn(sentences)
        sentences = without_personal_tokens(sentences)
        edits = _joined(self.edits, new.edits)
        multiword = [token for sentence in sentences for token in sentence.tokens if token.words]
        expansions = dict(self.expansions)
        for form, found in _expansions(multiword, edits).items():
            expansions[form] = _joined(expansions.get(form, []), found)
        return Inventory(
            characters=_joined(self.characters, new.characters),
            bigrams=_joined(self.bigrams, new.bigrams),
            runs=_joined(self.runs, new.runs),
            tags=self.tags,
            lexicon=build_lexicon(count_sightings(sentences), self.tags) | self.lexicon,
            edits=edits,
            expansions=expansions,
            inner_spaces=_joined(self.inner_spaces, new.inner_spaces),
        )

    def function_words(self) -> frozenset[str]:
        numbers = {k for k, tag in enumerate(self.tags, start=1) if tag in _FUNCTION_TAGS}
        return frozenset(w for w, entry in self.lexicon.items() if entry // CASINGS in numbers)


def without_personal_tokens(sentences: Sequence[WrittenSentence]) -> list[WrittenSentence]:
    """Drops the tokens of addresses and handles, however the treebank splits those."""
    kept = []
    for sentence in sentences:
        text, placed = lay_out([sentence])
        if spans := list(personal_spans(text)):
            tokens = [
                token._replace(space_after=True)
                for token, end, _ in placed
                if not any(start < end and end - len(token.form) < stop for start, stop in spans)
            ]
            sentence = sentence._replace(tokens=tokens)
        kept.append(sentence)
    return kept


def _runs(text: str) -> list[str]:
    folded, bounds = fold(text), run_bounds(folded_codes_and_shapes(text)[1]).tolist()
    return [folded[start:end] for start, end in itertools.pairwise(bounds)]


def _joined(old: list[Any], new: list[Any]) -> list[Any]:
    known = set(map(repr, old))
    return [*old, *(item for item in new if repr(item) not in known)]


def _commonest(items: Iterable[str], limit: int, min_count: int = 1) -> list[str]:
    return [item for item, count in Counter(items).most_common(limit) if count >= min_count]


def _expansions(tokens: list[WrittenToken], edits: list[str]) -> dict[str, list[list[int]]]:
    numbers = {edit: number for number, edit in enumerate(edits)}
    expansions: dict[str, list[list[int]]] = {}
    for token in tokens:
        found = find_edits(token.form, token.words)
        if all(edit in numbers for edit in found):
            known = expansions.setdefault(fold(token.form), [])
            if (expansion := [numbers[edit] for edit in found]) not in known:
                known.append(expansion)
    return expansions


def _inner_spaces(tokens: list[WrittenToken]) -> list[list[int]]:
    pairs = {
        (shape(before[-1]), shape(after[0]))
        for token in tokens
        for before, after in itertools.pairwise(token.form.split(" "))
    }
    return [list(pair) for pair in sorted(pairs)]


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
    """The training words, each with its usual tag and the casings that it was seen in.

    An entry is `CASINGS` times the number of its tag, from 1, plus its casing.
    """
    numbers = {tag: number for number, tag in enumerate(tags, start=1)}
    usual_tags: dict[str, str] = {}
    casings: Counter[str] = Counter()
    for (form, tag, casing), _ in sightings.most_common():
        if usual_tags.get(form, BLANK) == BLANK:  # some sentences may have no tags
            usual_tags[form] = tag
        casings[form] |= casing
    words = itertools.islice(usual_tags.items(), _MAX_WORDS)
    return {form: CASINGS * numbers.get(tag, 1) | casings[form] for form, tag in words}


def _casing(form: str, is_inside: bool) -> int:
    if form[:1].islower():
        return SEEN_IN_LOWER_CASE
    return SEEN_CAPITALISED_INSIDE if is_inside and form[:1].isupper() else 0
