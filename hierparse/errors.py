"""Errors that a user can fix. The `hierparse` command prints them without a traceback."""

import itertools
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_MAX_LISTED_RANGES = 20


class HierparseError(Exception):
    """Something is wrong with the request or the environment, and the message says what."""


class InputError(HierparseError, ValueError):
    """A fault in a file, written as `file:line: cause`.

    `outcome` says what becomes of that input if the work goes on.
    """

    outcome = "passed through unparsed"

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(str(source), line, cause)
        self.source, self.line, self.cause = str(source), line, cause

    def __str__(self) -> str:
        name = self.source or '""'
        place = name if self.line is None else f"{name}:{self.line}"
        return f"{place}: {self.cause}"


class LeftOut(InputError):
    """A fault in a row or a file that cannot be read, so that nothing of it can be written."""

    outcome = "left out"

    @classmethod
    def for_fault(cls, fault: InputError, outcome: str = outcome) -> "LeftOut":
        left_out = cls(fault.source, fault.line, fault.cause)
        left_out.outcome = outcome
        return left_out


class UnknownLanguage(HierparseError):
    """No model at hand parses this `language`, which is a code or else the name as it was given."""

    def __init__(self, cause: str, language: str = "") -> None:
        super().__init__(cause)
        self.language = language


class Unavailable(HierparseError):
    """A model cannot be fetched or kept. The input is not at fault, and a later try may work."""


class DivergedError(HierparseError, ValueError):
    def __str__(self) -> str:
        return (
            "the model's scores are NaN or infinite: training has diverged. "
            "Try a lower learning rate (trainer.optimizer.lr), or set trainer.grad_norm"
        )


class NotExportable(HierparseError):
    """Names the part of a model that an export cannot hold."""

    def __init__(self, role: str, part: object) -> None:
        super().__init__(
            f"cannot export {role}, which is a {type(part).__name__}. An export holds "
            "hierparse's tagger or either of its parsers, with hierparse_bilstm encoders and any "
            "of its embedders but hierparse_fasttext. A transformer must be of the family of BERT "
            "and RoBERTa"
        )


# Hears of bad input. If it returns, the work goes on, and the input is written out unparsed unless
# the fault is a `LeftOut`.
FaultHandler = Callable[[InputError], None]


def stop(fault: InputError) -> None:
    raise fault


def list_lines(numbers: Iterable[int]) -> str:
    """Line numbers for a message, as in `lines 1-3, 7`."""
    lines = sorted(set(numbers))
    runs = [
        [line for _, line in run]
        for _, run in itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    ]
    shown = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and more up to {lines[-1]}" * (len(shown) > _MAX_LISTED_RANGES)
    return f"line{'s' * (len(lines) > 1)} {', '.join(shown[:_MAX_LISTED_RANGES])}{more}"


@contextmanager
def blaming(path: object, failure: str) -> Iterator[None]:
    """Whatever a library raises on a bad file becomes one line that names the file."""
    try:
        yield
    except (InputError, Unavailable):
        raise
    except FileNotFoundError as error:
        raise InputError(
            error.filename or path, None, "this part of the model is missing"
        ) from error
    except HierparseError as error:
        raise InputError(path, None, " ".join(str(error).split())) from error
    except Exception as error:
        detail = textwrap.shorten(f"{type(error).__name__}: {error}", 400)
        raise InputError(path, None, f"{failure} ({detail})") from error


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Goes around the import of a package that the plain install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = "`hierparse setup`"
        if extra != "train":  # pip alone cannot install AllenNLP
            advice = f"`pip install 'hierparse[{extra}]'`, or {advice} for all extras"
        cause = f"{purpose} needs {(error.name or extra).partition('.')[0]}, which is not installed"
        raise HierparseError(f"{cause}: run {advice}") from error
