"""The files that some paths, globs and folders stand for, and a name for each."""

import glob
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple, TypeVar

from hierparse.errors import InputError
from hierparse.files.locations import STANDARD_STREAM, PathLike, expand, file_name

AnyPath = TypeVar("AnyPath", bound=PurePath)

_COMPRESSED = re.compile(r"\.(gz|xz|bz2|zip)$", re.IGNORECASE)
_KNOWN_ENDING = re.compile(
    r"(?<=[^/])\.(txt|md|markdown|csv|tsv|jsonl?|ndjson|conll(u|x|up)?|cupt)$", re.IGNORECASE
)
_LEFT_BY_WINDOWS = ("desktop.ini", "thumbs.db")


class Input(NamedTuple):
    """`name` is its place below the folder that holds all inputs, such as `1990/letter`."""

    path: str
    name: str


def find_inputs(patterns: Iterable[PathLike]) -> list[Input]:
    """Each file once, in the order given. A folder stands for its visible files."""
    return name_inputs({pattern: files_of(pattern) for pattern in patterns})


def files_of(pattern: PathLike) -> list[str]:
    paths = [
        found
        for name in expand(pattern)
        for found in (map(str, _visible_files(Path(name))) if os.path.isdir(name) else [name])
    ]
    if not paths:
        raise InputError(pattern, None, "this folder has no files")
    return paths


def name_inputs(found: dict[PathLike, list[str]]) -> list[Input]:
    """Names the files that the patterns gave. A name keeps its ending only to be distinct."""
    paths: dict[Path, str] = {}
    for its_files in found.values():
        for path in its_files:
            paths.setdefault(_absolute(path), path)
    local = [path for path in paths if path.is_file()]
    folders = [_named_folder(p) for p, its in found.items() if any(map(os.path.isfile, its))]
    places = places_below_roots(local, folders)
    names = [
        (places[path] / path.name).as_posix() if path in places else _remote_name(given)
        for path, given in paths.items()
    ]
    stems = list(map(without_endings, names))
    taken = Counter(stems) + Counter({str(up) for n in names for up in PurePosixPath(n).parents})
    chosen = [stem if taken[stem] == 1 else name for stem, name in zip(stems, names, strict=True)]
    return list(map(Input, paths.values(), numbering_repeats(chosen)))


def numbering_repeats(names: Iterable[str]) -> list[str]:
    """Two spellings of one name, in NFC and in NFD, are a repeat too."""
    distinct: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for given in names:
        name = given
        while (key := unicodedata.normalize("NFC", name)) in distinct:
            counts[given] += 1
            name = f"{given} ({counts[given] + 1})"
        distinct[key] = name
    return list(distinct.values())


def ending(path: PathLike) -> str:
    """A file's ending before that of any compression, in lower case and without its dot."""
    return PurePosixPath(_COMPRESSED.sub("", file_name(path))).suffix[1:].lower()


def without_endings(name: str) -> str:
    return _KNOWN_ENDING.sub("", _COMPRESSED.sub("", name))


def places_below_roots(
    sources: Sequence[AnyPath], named: Sequence[AnyPath]
) -> dict[AnyPath, AnyPath]:
    """Each file's folder, from the one that holds them all. Several drives each get a folder."""
    by_drive: dict[str, list[AnyPath]] = {}
    for path in dict.fromkeys([*named, *(source.parent for source in sources)]):
        by_drive.setdefault(path.drive.lower(), []).append(path)
    roots = {
        drive: next(
            up for up in [its[0], *its[0].parents] if all(p.is_relative_to(up) for p in its)
        )
        for drive, its in by_drive.items()
    }
    places = {}
    for source in sources:
        drive = source.drive.lower()
        name = re.sub(r"\W+", " ", drive).strip() if len(roots) > 1 else ""
        places[source] = name / source.parent.relative_to(roots[drive])
    return places


def _absolute(path: PathLike) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _remote_name(path: str) -> str:
    return "stdin" if path == STANDARD_STREAM else file_name(path) or "download"


def _named_folder(pattern: PathLike) -> Path:
    """The folder itself, a file's folder, or the part of a glob before its first wildcard."""
    path = _absolute(pattern)
    if path.exists():
        return path if path.is_dir() else path.parent
    return next(p for p in path.parents if p.is_dir() or not glob.has_magic(str(p)))


def _visible_files(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Links are followed, unless they lead back to a folder above."""
    if path.is_file():
        if not _is_standard_output(path):
            yield path
    elif path.is_dir() and (real := path.resolve()) not in above:
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name.lower() not in _LEFT_BY_WINDOWS:
                yield from _visible_files(child, above | {real})


def _is_standard_output(path: Path) -> bool:
    """After `> out.conllu`, the folder holds the very file that is being written."""
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:  # it is closed
        return False
