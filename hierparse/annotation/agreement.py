"""What a treebank lets stand together, and what it costs a parse to do otherwise."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hierparse.annotation.codecs.labels import annotated_values
from hierparse.annotation.decoding.crossings import crossing_arcs
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence
from hierparse.treebank.trees import annotated_heads, has_tree

# The kinds of pair. In each but the last, the second label is a word's relation.
UPOS_AND_RELATION, DIRECTION, UNDER_RELATION, SIBLINGS, CROSSING = KINDS = (
    "upos and relation",
    "direction and relation",
    "relation of the head and relation",
    "relations of siblings",
    "crossing and upos",
)
DIRECTIONS = ("head first", "head last")
CROSSES = "crosses"

# A cost is this many times the logarithm of how surprising the pair or the tags would be.
_STRICTNESS = 3.0
# A pair that chance would have shown fewer times than this may just be missing from the sample.
_LEAST_EXPECTED = 4.0
# A pair that is so much rarer than chance would make it is a slip of annotation.
_SLIP_RATE = 0.002
# So few arcs cross in some treebanks that chance alone would make nothing of it.
_CROSSING_RATE = 0.01

Pair = tuple[str, str]
Costs = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Agreement:
    """Costs are taken off a network's scores, so it can overrule them, and most are small where
    the treebank is.

    tags: every UPOS, XPOS and FEATS that a word has together. `_` fills a column that it lacks.
    new_tags_cost: that of any other three.
    costs: by kind, then by first and second label, those of the pairs that the treebank avoids.
    upos_leads: the other tags follow the UPOS and cannot change it. That is for a model which was
        fine-tuned on data without them, so that they know only the old scheme.
    features: by language and UPOS, all the values that FEATS may have, such as `Case=Nom|Case=Gen`.
        No score overrules these. A language that is not listed may have any.
    """

    tags: Sequence[Sequence[str]]
    new_tags_cost: float
    costs: Mapping[str, Costs]
    upos_leads: bool = False
    features: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def learn(cls, treebank: Iterable[Sentence], earlier: "Agreement | None" = None) -> "Agreement":
        """In fine-tuning, the result also allows all that the `earlier` agreement allows."""
        tags: Counter[tuple[str, ...]] = Counter()
        pairs: dict[str, Counter[Pair]] = defaultdict(Counter)
        lacking: set[str] = set()
        for sentence in treebank:
            lacking.update(sentence.unannotated)
            tags.update(_tags(sentence))
            for kind, found in _pairs(sentence):
                pairs[kind].update(pair for pair in found if BLANK not in pair)
        known = set(map(tuple, earlier.tags)) if earlier else set()
        # By Good and Turing, new tags are as likely as those that came just once.
        once = sum(count == 1 and seen not in known for seen, count in tags.items())
        cost = round(_STRICTNESS * max(0.0, math.log((tags.total() + 1) / (once + 1)) - 2), 2)
        if earlier is None:
            return cls(sorted(tags), cost, {kind: _costs(kind, pairs[kind]) for kind in KINDS})
        costs = {kind: _without(earlier.costs[kind], pairs[kind]) for kind in KINDS}
        columns = zip(TAG_COLUMNS, zip(*known, strict=True), strict=False)
        leads = earlier.upos_leads or any(
            c in lacking and set(its) != {BLANK} for c, its in columns
        )
        return cls(sorted({*known, *tags}), cost if once else earlier.new_tags_cost, costs, leads)

    def table(self, kind: str, firsts: Sequence[str], seconds: Sequence[str]) -> np.ndarray:
        """(firsts, seconds): the cost of each pair."""
        rows = (self.costs[kind].get(first, {}) for first in firsts)
        return np.array([[row.get(second, 0) for second in seconds] for row in rows], np.float32)

    def permitted_feats(self, language: str, upos: list[str], feats: list[str]) -> list[str]:
        """A sentence's FEATS, less the values that its language does not have."""
        if (values := self.features.get(language)) is None:
            return feats
        return [only_permitted(f, values.get(u, "")) for u, f in zip(upos, feats, strict=True)]


@functools.lru_cache(2**14)
def only_permitted(feats: str, permitted: str) -> str:
    """FEATS less the values that are not among these, which are joined by `|`."""
    kept, known = [], permitted.split("|")
    for name, _, values in (feature.partition("=") for feature in feats.split("|")):
        if allowed := [value for value in values.split(",") if f"{name}={value}" in known]:
            kept.append(f"{name}={','.join(allowed)}")
    return "|".join(kept) or BLANK


def acting_upos(upos: str, feats: str) -> str:
    """The first word of *of course* is an ADP, but its `ExtPos` says that it acts as an ADV."""
    return feats.partition("ExtPos=")[2].partition("|")[0] or upos


def _tags(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    columns = [annotated_values(sentence, column) for column in TAG_COLUMNS]
    for values in zip(*columns, strict=True):
        if any(values):
            yield tuple(value or BLANK for value in values)


def _pairs(sentence: Sentence) -> Iterator[tuple[str, Iterable[Pair]]]:
    upos, relations = sentence.column("upos"), sentence.column("deprel")
    yield (
        UPOS_AND_RELATION,
        zip(map(acting_upos, upos, sentence.column("feats")), relations, strict=True),
    )
    heads = annotated_heads(sentence)
    arcs = [(word, head - 1, relations[word]) for word, head in enumerate(heads) if head > 0]
    yield DIRECTION, [(DIRECTIONS[head > word], relation) for word, head, relation in arcs]
    yield UNDER_RELATION, [(relations[head], relation) for _, head, relation in arcs]
    children = defaultdict(list)
    for _, head, relation in arcs:
        children[head].append(relation)
    for siblings in children.values():
        yield SIBLINGS, itertools.permutations(siblings, 2)
    if has_tree(sentence):
        crosses = crossing_arcs(np.array([-1, *heads]))[1:].tolist()
        yield CROSSING, [(CROSSES if c else "", tag) for c, tag in zip(crosses, upos, strict=True)]


def _costs(kind: str, seen: Counter[Pair]) -> Costs:
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in seen.items():
        firsts[first] += count
        seconds[second] += count
    shares = {first: count / seen.total() for first, count in firsts.items()}
    if kind == CROSSING:
        shares = {CROSSES: max(shares.get(CROSSES, 0), _CROSSING_RATE)}
    elif kind == UNDER_RELATION:
        # Any word could have had children, and it is telling if those of a relation have none.
        shares = {relation: count / seen.total() for relation, count in seconds.items()}
    costs: Costs = defaultdict(dict)
    for first, second in itertools.product(sorted(shares), sorted(seconds)):
        expected = shares[first] * seconds[second]
        if expected > _LEAST_EXPECTED and seen[first, second] <= _SLIP_RATE * expected:
            surprise = expected / _LEAST_EXPECTED / (seen[first, second] + 1)
            costs[first][second] = round(_STRICTNESS * math.log(surprise), 2)
    return dict(costs)


def _without(costs: Costs, seen: Counter[Pair]) -> Costs:
    return {
        first: {second: cost for second, cost in row.items() if not seen[first, second]}
        for first, row in costs.items()
    }
