"""Trees as arcs over their words. The gold tree is above them, and the predicted one below."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hierparse.writing.direction import direction_of
from hierparse.writing.templating import template

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_LEVEL_HEIGHT = 22
_LINE_HEIGHT = 18
_NOTE_HEIGHT = 12


class _Arc(NamedTuple):
    """`path` and the `place` of the label are SVG. They hold only numbers, so none is escaped."""

    path: str
    place: str
    label: str
    wrong: bool


def draw_sentence(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int | None], relations: Sequence[str]
) -> str:
    """A word whose head is None has no arc."""
    tree = {"words": words, "upos": tags, "head": heads, "deprel": relations}
    layout = lay_out_alone(tree, direction_of(words))
    return NOT_XML.sub("\ufffd", template("sentence.svg").render(tree, layout=layout))


def lay_out(sentence: Mapping[str, Any]) -> dict[str, Any]:
    """Pixel positions for one of the `worst` sentences of an analysis.

    The lines of text are the gold tags, the words, the predicted words if they differ, and the
    predicted tags.
    """
    shared = {"words": sentence["words"], "wrong": sentence["wrong"]}
    gold, predicted = shared | sentence["gold"], shared | sentence["predicted"]
    places = predicted.get("places", range(len(gold["words"])))
    gold_slots, predicted_slots = _slots(len(gold["words"]), places)

    rooms = [0.0] * (max(gold_slots + predicted_slots) + 1)
    for tree, slots in ((gold, gold_slots), (predicted, predicted_slots)):
        for word, slot in enumerate(slots):
            rooms[slot] = max(rooms[slot], _room(tree, word))
    direction = direction_of(gold["words"])
    middles = _middles(rooms, direction)
    centres = [middles[slot] for slot in gold_slots]
    predicted_centres = [middles[slot] for slot in predicted_slots]

    lines = 4 if "places" in predicted else 3
    top = (max(_levels(gold["head"])) + 0.6) * _LEVEL_HEIGHT
    bottom = top + lines * _LINE_HEIGHT + 2
    return {
        "width": sum(rooms),
        "height": bottom + (max(_levels(predicted["head"]), default=0) + 0.6) * _LEVEL_HEIGHT,
        "top": top,
        "bottom": bottom,
        "centres": centres,
        "predicted_centres": predicted_centres,
        "direction": direction,
        "arcs": _arcs(gold, centres, top, -1) + _arcs(predicted, predicted_centres, bottom, 1),
    }


def lay_out_alone(tree: Mapping[str, Any], direction: str) -> dict[str, Any]:
    """Pixel positions for one tree above its tags, its words, and any `notes` on each word."""
    rooms = [_room(tree, word) for word in range(len(tree["words"]))]
    centres = _middles(rooms, direction)
    top = (max(_levels(tree["head"]), default=0) + 0.6) * _LEVEL_HEIGHT
    arcs = _arcs({"wrong": [False] * len(rooms), **tree}, centres, top, -1)
    notes = max(map(len, tree.get("notes", ())), default=0)
    return {
        "width": sum(rooms),
        "height": top + 2.5 * _LINE_HEIGHT + notes * _NOTE_HEIGHT,
        "top": top,
        "centres": centres,
        "direction": direction,
        "arcs": [arc for arc, head in zip(arcs, tree["head"], strict=True) if head is not None],
    }


def _room(tree: Mapping[str, Any], word: int) -> float:
    notes = tree["notes"][word] if "notes" in tree else [""]
    return _room_for(tree["words"][word], tree["upos"][word], _label(tree, word), *notes)


@functools.lru_cache(2**15)
def _room_for(word: str, upos: str, label: str, lemma: str, *features: str) -> float:
    labels = max(_columns(upos), _columns(label))
    notes = max([6.5 * _columns(lemma), *(5.6 * _columns(feature) - 10 for feature in features)])
    return 16 + max(8.5 * _columns(word), 6.5 * labels, round(notes))


def _middles(rooms: Sequence[float], direction: str) -> list[float]:
    ends = list(itertools.accumulate(rooms))
    middles = [end - room / 2 for end, room in zip(ends, rooms, strict=True)]
    return [ends[-1] - middle for middle in middles] if direction == "rtl" else middles


def _slots(gold_words: int, places: Sequence[int]) -> tuple[list[int], list[int]]:
    """The order of reading. Predicted words stand under their gold word, and after it."""
    gold: list[int] = []
    predicted: list[int] = []
    free = 0
    for word in range(gold_words):
        gold.append(free)
        while len(predicted) < len(places) and places[len(predicted)] <= word:
            predicted.append(free)
            free += 1
        free = max(free, gold[-1] + 1)
    return gold, predicted


def _arcs(
    tree: Mapping[str, Any], centres: Sequence[float], base: float, direction: int
) -> list[_Arc]:
    arcs, tip = [], 5 * direction
    for word, (head, level) in enumerate(zip(tree["head"], _levels(tree["head"]), strict=True)):
        end, peak = centres[word], base + direction * level * _LEVEL_HEIGHT
        start = _beside(centres[head - 1], end) if head else end
        path = f"M{start} {base}V{peak}H{end}V{base}m-3 {tip}l3 {-tip}l3 {tip}"
        place = f'x="{(start + end) / 2}" y="{peak + 3}"'
        arcs.append(_Arc(path, place, _label(tree, word), tree["wrong"][word]))
    return arcs


def _beside(head: float, dependent: float) -> float:
    """An arc leaves its head a little to the dependent's side."""
    return head + (5 if head < dependent else -5)


def _label(tree: Mapping[str, Any], word: int) -> str:
    return tree["deprel"][word] + (" (from outside)" if tree["head"][word] is None else "")


def _levels(heads: Sequence[int | None]) -> list[int]:
    """Each arc goes one level above the shorter ones that it overlaps, and ROOT's above all."""
    levels = [0] * len(heads)
    gaps = [0] * len(heads)  # the highest arc so far between each word and the next
    arcs = [(word, head - 1) for word, head in enumerate(heads) if head]
    for word, head in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        left, right = sorted((word, head))
        levels[word] = max(gaps[left:right], default=0) + 1
        gaps[left:right] = [levels[word]] * (right - left)
    return [level or max(levels) + 1 for level in levels]


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
