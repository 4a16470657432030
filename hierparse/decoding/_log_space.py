"""Arithmetic on logarithms, with `-inf` for zero."""

import math

from hierparse.decoding._compiled import compiled

# exp(-40) is below the precision of a double.
_NEGLIGIBLE = 40.0


@compiled
def log_add(first: float, second: float) -> float:
    larger, smaller = max(first, second), min(first, second)
    if smaller <= larger - _NEGLIGIBLE:
        return larger
    return larger + math.log1p(math.exp(smaller - larger))


@compiled
def share(part: float, whole: float) -> float:
    """part / whole, as a plain number."""
    if whole == -math.inf or part < whole - _NEGLIGIBLE:
        return 0.0
    return math.exp(min(part - whole, 0.0))
