"""Errors that a user can fix. The `hierparse` command prints them without a traceback."""

from collections.abc import Callable


class HierparseError(Exception):
    """Something is wrong with the request or the environment, and the message says what."""


class InputError(HierparseError, ValueError):
    """A fault in a file, written as `file:line: cause`."""

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(str(source), line, cause)
        self.source, self.line, self.cause = str(source), line, cause

    def __str__(self) -> str:
        name = self.source or '""'
        place = name if self.line is None else f"{name}:{self.line}"
        return f"{place}: {self.cause}"


class DivergedError(HierparseError, ValueError):
    def __str__(self) -> str:
        return (
            "the model's scores are NaN or infinite: training has diverged. "
            "Try a lower learning rate (trainer.optimizer.lr), or set trainer.grad_norm"
        )


# Hears of a bad sentence. If it returns, the sentence is passed through and the work goes on.
FaultHandler = Callable[[InputError], None]


def stop(fault: InputError) -> None:
    raise fault
