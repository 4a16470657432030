"""Scores texts of any length in batches of overlapping windows."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

# A text is scored STRIDE characters at a time, read with up to MARGIN more on either side.
STRIDE, MARGIN = 400, 40
_BATCH_CHARACTERS = 6_000


class _Window(NamedTuple):
    """It reads from `start` to `end`, and keeps the scores from `first` up to `stop`."""

    start: int
    first: int
    stop: int
    end: int


def score_in_windows(session: Any, features: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    """The scores of each text. `features` has their rows one after another; no window spans two."""
    bounds = [0, *itertools.accumulate(sizes)]
    windows = [
        _Window(
            max(first - MARGIN, start),
            first,
            min(first + STRIDE, end),
            min(first + STRIDE + MARGIN, end),
        )
        for start, end in itertools.pairwise(bounds)
        for first in range(start, end, STRIDE)
    ]
    windows.sort(key=lambda window: window.start - window.end)
    kept = {}
    done = 0
    while done < len(windows):
        width = windows[done].end - windows[done].start
        batch = windows[done : done + _BATCH_CHARACTERS // width]
        done += len(batch)
        starts, _, _, ends = np.array(batch).T
        rows = np.minimum(starts + np.arange(width)[:, None], ends - 1)  # (characters, batch)
        inputs = {"features": features[rows], "lengths": (ends - starts).astype(np.int32)}
        (scores,) = session.run(None, inputs)
        for number, (start, first, stop, _) in enumerate(batch):
            kept[first] = scores[first - start : stop - start, number]
    return np.split(np.concatenate([kept[first] for first in sorted(kept)]), bounds[1:-1])
