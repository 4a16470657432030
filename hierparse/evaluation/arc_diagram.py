"""Where the parts of a drawing go. The gold tree is above the words, the predicted one below."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

_LEVEL_HEIGHT = 22
_TEXT_HEIGHT = 56  # gold tag, word, predicted tag


def lay_out(sentence: Mapping[str, Any]) -> dict[str, Any]:
    """Pixel positions for one of the `worst` sentences of an analysis."""
    gold, predicted = sentence["gold"], sentence["predicted"]
    labels = zip(gold["upos"], gold["deprel"], predicted["upos"], predicted["deprel"], strict=True)
    centres, width = [], 0.0
    for word, texts in zip(sentence["words"], labels, strict=True):
        room = 16 + max(8.5 * _columns(word), 6.5 * max(map(_columns, texts)))
        centres.append(width + room / 2)
        width += room

    above, below = _levels(gold["head"]), _levels(predicted["head"])
    top = (max(above) + 0.6) * _LEVEL_HEIGHT
    bottom = top + _TEXT_HEIGHT
    arcs = [
        {
            "start": centres[head - 1] + (5 if head <= word else -5) if head else centres[word],
            "end": centres[word],
            "base": base,
            "peak": base + direction * levels[word] * _LEVEL_HEIGHT,
            "direction": direction,
            "label": tree["deprel"][word],
            "wrong": sentence["wrong"][word],
        }
        for tree, levels, base, direction in ((gold, above, top, -1), (predicted, below, bottom, 1))
        for word, head in enumerate(tree["head"])
    ]
    height = bottom + (max(below) + 0.6) * _LEVEL_HEIGHT
    return {"width": width, "height": height, "top": top, "centres": centres, "arcs": arcs}


def _levels(heads: Sequence[int]) -> list[int]:
    """Each arc goes one level above the shorter ones that it overlaps, and ROOT's above all."""
    levels = [0] * len(heads)
    gaps = [0] * len(heads)  # the highest arc so far between each word and the next
    for word in sorted(range(len(heads)), key=lambda word: abs(heads[word] - 1 - word)):
        if heads[word]:
            left, right = sorted((word, heads[word] - 1))
            levels[word] = max(gaps[left:right], default=0) + 1
            gaps[left:right] = [levels[word]] * (right - left)
    return [level or max(levels) + 1 for level in levels]


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
