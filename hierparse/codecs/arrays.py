"""Scores are a numpy array, or a torch tensor that stays on its GPU while labels are chosen.

Codecs use what the two have in common, and these functions for the rest.
"""

from typing import Any

import numpy as np

ScoreArray = Any


def on_host(values: ScoreArray) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.cpu().numpy()


def beside(scores: ScoreArray, table: np.ndarray) -> ScoreArray:
    """A table of floats, where the scores are."""
    return table if isinstance(scores, np.ndarray) else scores.new_tensor(table)


def largest(values: ScoreArray) -> ScoreArray:
    """The maximum along the last axis."""
    return values.max(-1) if isinstance(values, np.ndarray) else values.amax(-1)
