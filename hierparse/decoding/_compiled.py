"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# These flags let a maximum vectorise, and leave infinities their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"nnan", "nsz"}}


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
