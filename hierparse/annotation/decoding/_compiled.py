"""How every kernel is compiled, and the arithmetic on logarithms that they share."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# These flags let a maximum vectorise, and leave infinities their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"nnan", "nsz"}}

# exp(-40) is below the precision of a double.
_NEGLIGIBLE = 40.0


def compiled(function: Kernel) -> Kernel:
    """For a function that never meets NaN."""
    return _compile(function, _OPTIONS)


def compiled_strictly(function: Kernel) -> Kernel:
    return _compile(function, {**_OPTIONS, "fastmath": False})


def _compile(function: Kernel, options: dict[str, Any]) -> Kernel:
    try:
        return cast(Kernel, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder to cache in is writable
        return cast(Kernel, numba.njit(**options)(function))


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
