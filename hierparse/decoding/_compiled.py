"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# These flags let a maximum vectorise, and leave infinities their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"nnan", "nsz"}}


def compiled(function: Kernel) -> Kernel:
    try:
        return cast(Kernel, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder to cache in is writable
        return cast(Kernel, numba.njit(**_OPTIONS)(function))
