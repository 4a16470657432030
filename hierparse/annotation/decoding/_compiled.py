"""How every kernel is compiled, and the arithmetic on logarithms that they share.

Importing numba and loading its cache takes longer than all else in the parse of a few sentences.
So kernels run as plain Python until they have had more work than that.

numba's cache of a kernel holds its helpers too, and does not notice when those in another file are
edited: delete `__pycache__` then.
"""

import functools
import math
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# These flags let a maximum vectorise, and leave infinities their meaning.
_WITHOUT_NAN = {"nnan", "nsz"}

# exp(-40) is below the precision of a double.
_NEGLIGIBLE = 40.0


class _Compiler:
    def __init__(self) -> None:
        self.steps_left_in_python = 400_000
        self.helpers: list[Callable[..., Any]] = []
        self._compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._lock = threading.Lock()

    def compiled(self, function: Callable[..., Any], meets_nan: bool) -> Callable[..., Any]:
        with self._lock:
            if function not in self._compiled:
                self._compiled[function] = self._compile(function, meets_nan)
            return self._compiled[function]

    def _compile(self, function: Callable[..., Any], meets_nan: bool) -> Any:
        import numba.extending

        while self.helpers:
            numba.extending.register_jitable(fastmath=_WITHOUT_NAN)(self.helpers.pop())
        options: dict[str, Any] = {"nogil": True, "fastmath": not meets_nan and _WITHOUT_NAN}
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # no folder to cache in is writable
            return numba.njit(**options)(function)


COMPILER = _Compiler()


def kernel(function: Function, meets_nan: bool = False) -> Function:
    """Decorates a function that Python calls, with a step at most per pair in a row of `first`."""

    @functools.wraps(function)
    def run(first: np.ndarray, *others: Any) -> Any:
        COMPILER.steps_left_in_python -= first.size * max(first.shape[-2:])
        if COMPILER.steps_left_in_python < 0:
            return COMPILER.compiled(function, meets_nan)(first, *others)
        with np.errstate(all="ignore"):
            return function(first, *others)

    return cast(Function, run)


def kernel_that_meets_nan(function: Function) -> Function:
    return kernel(function, meets_nan=True)


def helper(function: Function) -> Function:
    """Decorates a function that only kernels call."""
    COMPILER.helpers.append(function)
    return function


@helper
def log_add(first: float, second: float) -> float:
    larger, smaller = max(first, second), min(first, second)
    if smaller <= larger - _NEGLIGIBLE:
        return larger
    return larger + math.log1p(math.exp(smaller - larger))


@helper
def share(part: float, whole: float) -> float:
    """part / whole, as a plain number."""
    if whole == -math.inf or part < whole - _NEGLIGIBLE:
        return 0.0
    return math.exp(min(part - whole, 0.0))
