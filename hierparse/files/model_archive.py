"""The `model.tar.gz` of a training run. It may come from a stranger, and may go to one."""

import glob
import io
import json
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from hierparse.errors import InputError
from hierparse.files.downloads import local_path
from hierparse.files.locations import PathLike, file_name, named_as
from hierparse.files.packed import is_macos_extra, open_bytes, unpacking
from hierparse.files.writing import replacing

ARCHIVE, CONFIG, VOCABULARY, WEIGHTS = "model.tar.gz", "config.json", "vocabulary", "weights.th"
MAX_UNPACKED_BYTES = 30 * 10**9  # a model over the largest fastText vectors has a quarter of it

COMPRESSION_LEVEL = 6

_BEST_WEIGHTS = "best.th"  # as a run's folder calls them
_OLD_TORCH_MAGIC = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")
_FIXED_TIME = 10**9  # so that one model always gives the same bytes
_FINE_TUNING_READERS = ("hierparse_continued", "hierparse.plugin.ContinuedReader")
# The options of a config that name a file which only training reads.
_TRAINING_FILE = re.compile(
    r"(train|validation|test)_data_path\b.*"
    r"|vocabulary\.(directory|silver_path|pretrained_file.*)"
    r"|data_loader\.silver_path|trainer\..*serialization_dir"
    r"|model(\.(?!\d+\.)[^.]+)*\.(pretrained_file|initializer\..*weights_file_path)"
)


class UnpackedArchive(NamedTuple):
    folder: Path
    config: dict[str, Any]
    weights: Path


def stored_model(name: PathLike) -> Path:
    """The local file, or a folder with an archive's files. A finished run gives its archive."""
    path = local_path(name)
    if not path.exists():
        raise InputError(name, None, "no such model")
    is_finished_run = (path / ARCHIVE).is_file() and not (path / WEIGHTS).exists()
    return path / ARCHIVE if is_finished_run else path


@contextmanager
def unpacked_archive(path: Path) -> Iterator[UnpackedArchive]:
    """An archive, or a folder with the same files, once it has proved to be whole."""
    with ExitStack() as stack:
        folder = path
        if not path.is_dir():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(named_as(path, folder))
            extract_archive(path, folder)
        weights = weights_in(folder)
        for part in (CONFIG, f"{VOCABULARY}/non_padded_namespaces.txt", weights.name):
            if not (folder / part).is_file():
                raise InputError(path, None, f"not a model archive: it has no {part}")
        config = read_config(folder / CONFIG)
        _verify_weights(weights)
        yield UnpackedArchive(folder, config, weights)


def weights_in(folder: Path) -> Path:
    is_run = (folder / _BEST_WEIGHTS).exists() and not (folder / WEIGHTS).exists()
    return folder / (_BEST_WEIGHTS if is_run else WEIGHTS)


def extract_archive(path: PathLike, folder: Path) -> None:
    """Writes nothing but plain files, and those only inside the folder."""
    try:
        with unpacking(path), open_bytes(path) as stream:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                size = 0
                for member in archive:
                    if (size := size + member.size) > MAX_UNPACKED_BYTES:
                        cause = f"it unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**9} GB"
                        raise InputError(path, None, cause)
                    if not member.isdir() and not is_macos_extra(member.name):
                        _extract(archive, member, folder.resolve(), path)
            _read_to_the_checksum(stream)
    except tarfile.TarError as error:
        cause = f"not a model archive, or cut off or damaged ({error})"
        raise InputError(path, None, cause) from error


def verify_checksum(path: PathLike) -> None:
    with unpacking(path), open_bytes(path) as stream:
        _read_to_the_checksum(stream)


def read_config(path: Path) -> dict[str, Any]:
    """Reads JSON, where AllenNLP would run jsonnet, which can read files and the environment."""
    try:
        config = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(path, None, f"it is not JSON ({error})") from error
    match config:
        case {"dataset_reader": _, "model": str(kind)}:
            return {**config, "model": {"type": kind}}
        case {"dataset_reader": _, "model": {"type": str()}}:
            return dict(config)
    raise InputError(path, None, "not the config of a model: it needs a dataset_reader and a model")


def names_hierparse(config: Mapping[str, Any]) -> bool:
    """Whether the config has any of our components."""
    return re.search(r'"(type|dataset_reader)": "hierparse', json.dumps(config)) is not None


def files_below(folder: Path, *patterns: str) -> dict[str, Path]:
    """The files that match, and those in folders that match, by their names in an archive."""
    found = {}
    for pattern in patterns:
        for match in sorted(glob.glob(pattern, root_dir=folder)):
            top = Path(os.path.abspath(folder / match))
            is_inside = top.is_relative_to(root := os.path.abspath(folder))
            for path in filter(Path.is_file, [top, *sorted(top.rglob("*"))]):
                found[path.relative_to(root if is_inside else top.parent).as_posix()] = path
    return found


def write_archive(
    config: Mapping[str, Any], parts: Mapping[str, Path | bytes], output: PathLike
) -> None:
    """The archive names neither its owner nor the folders that it was trained from."""
    members = {**parts, CONFIG: json.dumps(_without_folders(config), indent=4).encode()}
    with (
        replacing(output) as scratch,
        scratch.open("wb") as stream,
        # gzip records this name.
        tarfile.open(output, "w:gz", stream, compresslevel=COMPRESSION_LEVEL) as archive,
    ):
        for name, content in members.items():
            with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as part:
                member = tarfile.TarInfo(name)
                member.size, member.mtime = part.seek(0, os.SEEK_END), _FIXED_TIME
                part.seek(0)
                archive.addfile(member, part)


def _extract(
    archive: tarfile.TarFile, member: tarfile.TarInfo, folder: Path, source: PathLike
) -> None:
    target, linked = (Path(os.path.normpath(folder / n)) for n in (member.name, member.linkname))
    # tar stores the second name of a file, such as a run's best.th, as a link to the first.
    is_second_name = member.islnk() and folder in linked.parents
    is_inside = folder in target.parents and "\0" not in member.name + member.linkname
    if not is_inside or not (member.isfile() or is_second_name):
        cause = f"its member {member.name[:80]!r} is not a plain file inside the archive"
        raise InputError(source, None, cause)
    target.parent.mkdir(parents=True, exist_ok=True)
    if is_second_name:
        os.link(linked, target)
    elif content := archive.extractfile(member):
        with target.open("wb") as copy:
            shutil.copyfileobj(content, copy)


def _read_to_the_checksum(stream: BinaryIO) -> None:
    """tarfile stops at the last member, and gzip's checksum comes after that."""
    while stream.read(1 << 20):
        pass


def _verify_weights(path: Path) -> None:
    """torch writes a zip, whose checksums need no torch. Its format before 1.6 has none."""
    with path.open("rb") as stream:
        if _OLD_TORCH_MAGIC in stream.read(32):
            return
    try:
        with zipfile.ZipFile(path) as weights:
            if damaged := weights.testzip():
                raise zipfile.BadZipFile(f"bad checksum for {damaged}")
    except Exception as error:  # a flipped bit in a zip's directory raises nearly anything
        raise InputError(path, None, f"the weights are cut off or damaged ({error})") from error


def _without_folders(value: Any, option: str = "") -> Any:
    """A config with only the last part of each training file's path."""
    if isinstance(value, list):
        return [_without_folders(item, f"{option}{k}.") for k, item in enumerate(value)]
    if isinstance(value, Mapping):
        if value.get("type") in _FINE_TUNING_READERS and "pretrained_file" in value:
            value = {**value, "pretrained_file": file_name(value["pretrained_file"])}
        return {key: _without_folders(item, f"{option}{key}.") for key, item in value.items()}
    is_file = isinstance(value, str) and _TRAINING_FILE.fullmatch(option.removesuffix("."))
    return file_name(value) if is_file else value
