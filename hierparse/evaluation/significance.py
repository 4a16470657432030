"""The bootstrap over sentences. Words of one sentence err together, so they are drawn together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# What each sentence earns, and could earn.
Counts = tuple[np.ndarray, np.ndarray]

_BLOCK_DRAWS = 2_000_000


@dataclass(frozen=True)
class Bootstrap:
    samples: int = 2000
    seed: int = 0

    def scores(self, counts: Sequence[Counts]) -> np.ndarray:
        """(samples, len(counts)) percentages, all from the same draws. NaN where none count."""
        columns = np.stack([column for pair in counts for column in pair], axis=1).astype(float)
        sentences, generator = len(columns), np.random.default_rng(self.seed)
        block = max(1, _BLOCK_DRAWS // sentences)
        totals = []
        for start in range(0, self.samples, block):
            draws = generator.integers(
                sentences, size=(min(block, self.samples - start), sentences)
            )
            totals.append(_times_drawn(draws) @ columns)
        sums = np.concatenate(totals)
        with np.errstate(invalid="ignore"):
            return 100 * sums[:, 0::2] / sums[:, 1::2]


def _times_drawn(draws: np.ndarray) -> np.ndarray:
    """(samples, sentences): how often each sample holds each sentence."""
    row_starts = np.arange(0, draws.size, draws.shape[1])[:, None]
    return np.bincount((draws + row_starts).ravel(), minlength=draws.size).reshape(draws.shape)


def interval(resampled: np.ndarray) -> list[float] | None:
    """The central 95 percent."""
    defined = resampled[~np.isnan(resampled)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else None


def p_value(observed: float, resampled: np.ndarray) -> float:
    """Two-sided: how often a resampled difference strays from the observed one by its size."""
    defined = resampled[~np.isnan(resampled)]
    as_extreme = np.abs(defined - observed) >= abs(observed) - 1e-9
    return (int(as_extreme.sum()) + 1) / (len(defined) + 1)


def error_reduction(baseline: float | None, score: float | None) -> float | None:
    """The percentage of the baseline's errors that are gone."""
    if baseline is None or score is None or baseline == 100:
        return None
    return 100 * (score - baseline) / (100 - baseline)
