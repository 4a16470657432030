"""Finds labels that are typing slips: outside UD's lists, or rare and close to a common one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hierparse.errors import InputError
from hierparse.evaluation.metrics import (
    CONTENT_RELATIONS,
    FUNCTION_RELATIONS,
    UNIVERSAL_FEATURES,
    universal_relation,
)
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

UD_LABELS = {
    "upos": frozenset(
        "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
    ),
    "deprel": CONTENT_RELATIONS | FUNCTION_RELATIONS | {"punct"},
    "feats": UNIVERSAL_FEATURES
    | {"Clusivity", "Deixis", "DeixisRef", "ExtPos", "NounClass", "Typo"},
}
_NAMES = {"upos": "UPOS", "xpos": "XPOS", "feats": "feature", "deprel": "relation"}

# A treebank follows UD in a column if so many of its words do.
_FOLLOWING = 0.75
# A label that is used more often than this is meant. To be common, one needs so many times as many.
_RARE, _COMMON = 3, 20
_SHORTEST = 3  # shorter labels are all one slip apart


class Slips(NamedTuple):
    """`notes` are for what may be meant. Each has a `file`, a `line` and a `note`."""

    faults: list[InputError]
    notes: list[dict[str, Any]]


def find_slips(sentences: Sequence[Sentence]) -> Slips:
    found = Slips([], [])
    follows_ud = False
    for column in ("upos", "deprel", "feats", "xpos"):
        places: dict[str, list[tuple[Sentence, int]]] = defaultdict(list)
        for sentence in sentences:
            for word, value in enumerate(sentence.column(column)):
                for label in value.split("|") if column == "feats" else [value]:
                    if label != BLANK:
                        places[label].append((sentence, word))
        counts = Counter({label: len(its) for label, its in places.items()})
        outside = dict(_outside_ud(column, counts))
        if column in ("upos", "deprel"):
            is_ud = sum(counts[label] for label in outside) <= (1 - _FOLLOWING) * counts.total()
            follows_ud |= is_ud and bool(counts)
        else:
            is_ud = follows_ud
        for label, its in places.items():
            cause = outside.get(label) if is_ud else None
            if cause and len(its) <= _RARE:
                found.faults.extend(sentence.error(cause, word) for sentence, word in its)
            elif note := cause or _close_to_common(column, label, counts):
                sentence, word = its[0]
                place = {"file": sentence.source, "line": sentence.line_of(word)}
                found.notes.append(place | {"note": f"{note} (words: {len(its)})"})
    return found


def _outside_ud(column: str, labels: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A language may have features of its own, so only those that look like UD's are faults."""
    for label in labels if column in UD_LABELS else ():
        name, _, value = label.partition("=")
        name = {"feats": name, "deprel": universal_relation(label)}.get(column, label)
        near = sorted(known for known in UD_LABELS[column] if is_one_slip(name, known))
        hint = f"; is it {' or '.join(near)}?" if near else ""
        if name not in UD_LABELS[column] and (column != "feats" or near):
            yield label, f"UD has no {_NAMES[column]} {name!r}{hint}"
        elif column == "feats" and not value:
            yield label, f"the feature {label!r} has no value"


def _close_to_common(column: str, label: str, counts: Counter[str]) -> str | None:
    """In XPOS and in numbered values one letter tells real labels apart, so only case counts."""
    if counts[label] > _RARE or len(label) < _SHORTEST or label in UD_LABELS.get(column, ()):
        return None
    for other, count in counts.most_common():
        if count < _COMMON * counts[label]:
            break
        is_coded = column == "xpos" or label[-1].isdigit()
        if label.lower() == other.lower() or (not is_coded and is_one_slip(label, other)):
            return f"the {_NAMES[column]} {label!r} is one slip from the common {other!r}"
    return None


def is_one_slip(first: str, second: str) -> bool:
    """Whether they differ in case, or in a letter that is added, changed or moved by one."""
    if first == second:
        return False
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    place = next((k for k, letter in enumerate(shorter) if letter != longer[k]), len(shorter))
    a, b = shorter[place:], longer[place:]
    return a == b[1:] or a[1:] == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
