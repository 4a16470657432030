"""Errors that a user can fix. The `hierparse` command prints them without a traceback."""

import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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


class NotExportable(HierparseError):
    """Names the part of a model that an export cannot hold."""

    def __init__(self, role: str, part: object) -> None:
        super().__init__(
            f"cannot export {role}, which is a {type(part).__name__}. An export holds "
            "hierparse's tagger or either of its parsers, with hierparse_bilstm encoders and any "
            "of its embedders but hierparse_fasttext. A transformer must be of the family of BERT "
            "and RoBERTa"
        )


# Hears of a bad sentence. If it returns, the sentence is passed through and the work goes on.
FaultHandler = Callable[[InputError], None]


def stop(fault: InputError) -> None:
    raise fault


@contextmanager
def blaming(path: object, failure: str) -> Iterator[None]:
    """Whatever a library raises on a bad file becomes one line that names the file."""
    try:
        yield
    except InputError:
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
