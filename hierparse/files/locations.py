"""What a name stands for: a path, a glob, a URL, or `-` for a standard stream."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

from hierparse.errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"


def source_name(path: PathLike) -> str:
    """What messages call this input."""
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def file_name(path: PathLike) -> str:
    """A file's name without its folders or a URL's query, which are private."""
    name = str(path)
    return PureWindowsPath(urlsplit(name).path if is_url(name) else name).name


def expand(pattern: PathLike) -> list[str]:
    """The files that a path, a glob or a URL stands for, in sorted order."""
    name = os.path.expanduser(pattern)
    if name == STANDARD_STREAM or is_url(name) or os.path.exists(name):
        return [name]
    if matches := sorted(glob.glob(name, recursive=True)):
        return matches
    raise InputError(name, None, "no such file")


def short_names(paths: Sequence[PathLike]) -> list[str]:
    """A name for each file: the part of its path, without endings, that sets it apart."""
    parts = [[*Path(path).parent.parts, Path(path).name.partition(".")[0]] for path in paths]
    for depth in range(1, min(map(len, parts)) + 1):
        names = [path[-depth] for path in parts]
        if len(set(names)) == len(names) and not {"", "..", os.sep} & set(names):
            return names
    return [f"{number}_{Path(path).name}" for number, path in enumerate(paths, start=1)]


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raises if the output is one of the inputs."""
    if not Path(output).is_file():
        return
    paths = (Path(path) for name in inputs for path in expand(name))
    if any(path.exists() and path.samefile(output) for path in paths):
        raise InputError(output, None, "this is an input and would be lost; choose another output")


@contextmanager
def named_as(name: PathLike, copy: Path) -> Iterator[None]:
    """Faults in a cached or unpacked `copy`, or in a file below it, get the name the user knows."""
    try:
        yield
    except InputError as error:
        if not error.source.startswith(str(copy)):
            raise
        source = str(name) + error.source.removeprefix(str(copy))
        raise InputError(source, error.line, error.cause) from error


def is_url(name: str) -> bool:
    return re.match(r"(https?|s3|gs|hf)://", name) is not None
