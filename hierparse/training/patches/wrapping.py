import functools
from collections.abc import Callable
from typing import Any


def wrapping(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a function by `wrapper`, which is given the original and then the arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, method)
