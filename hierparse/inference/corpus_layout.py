"""Which files a corpus has, and where in the output folder each one's result goes."""

import glob
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.inference.resumable import recorded_source

_ENDINGS = re.compile(r"(\.(txt|conll[ux]?))?(\.(gz|xz|bz2))?$", re.IGNORECASE)


def corpus_targets(patterns: Sequence[PathLike], folder: Path) -> dict[Path, Path]:
    """Each input file's output, placed as the file is below the folder that was named."""
    sources: list[Path] = []
    named_folders = []
    for pattern in patterns:
        # A second run must not take the first one's results for input.
        if found := [path for path in _files(pattern) if folder not in path.resolve().parents]:
            sources += found
            named_folders.append(_named_folder(pattern))
    if not sources:
        raise HierparseError(f"there is no input outside {folder}; choose another output folder")
    root = Path(os.path.commonpath([*named_folders, *(source.parent for source in sources)]))
    by_target: dict[Path, Path] = {}
    for source in sources:
        target = _target(source, root, folder)
        if by_target.setdefault(target, source) != source:
            cause = f"it and {by_target[target]} would both become {target.name}"
            raise InputError(source, None, cause)
    return {source: target for target, source in by_target.items()}


def _target(source: Path, root: Path, folder: Path) -> Path:
    """A file that an earlier run placed below another root keeps that place."""
    name = _ENDINGS.sub("", source.name, count=1) + ".conllu"
    usual = folder / source.parent.relative_to(root) / name
    others = (folder / source.parent.relative_to(parent) / name for parent in source.parents)
    for target in itertools.chain([usual], others):
        if recorded_source(target, folder) == str(source):
            return target
    return usual


def _named_folder(pattern: PathLike) -> Path:
    """The folder itself, a file's folder, or the part of a glob before its first wildcard."""
    path = Path(os.path.abspath(os.path.expanduser(pattern)))
    if path.exists():
        return path if path.is_dir() else path.parent
    return next(p for p in path.parents if p.is_dir() or not glob.has_magic(str(p)))


def _files(pattern: PathLike) -> Iterator[Path]:
    for name in files.expand(pattern):
        path = Path(os.path.abspath(name))
        if not path.is_dir() and not path.is_file():
            raise InputError(files.source_name(name), None, "only local files can be resumed")
        yield from _visible_files(path, frozenset())


def _visible_files(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links are followed, unless they lead back to a folder above."""
    if path.is_file():
        yield path
    elif path.is_dir() and (real := path.resolve()) not in above:
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _visible_files(child, above | {real})
