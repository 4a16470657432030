"""Tells the formats of pretrained biLMs apart."""

from pathlib import Path

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.modules.bilm import manylangs_format
from hierparse.modules.bilm.archive_format import read_archive
from hierparse.modules.bilm.network import BiLm
from hierparse.modules.bilm.original_format import read_original


def read_bilm(location: PathLike) -> BiLm:
    """Read an ELMoForManyLangs folder, the original format, or a `hierparse_bilm` archive.

    The original format is named by its folder or either of its files, and an archive by itself or
    by the folder of its training run.
    """
    path = files.local_path(location)
    if not path.exists():
        raise InputError(location, None, "no such ELMo file or folder")
    if path.is_dir():
        if any((path / name).exists() for name in manylangs_format.FILES):
            return manylangs_format.read_manylangs(path)
        if (path / "model.tar.gz").exists():
            return read_archive(path / "model.tar.gz")
        if not any(path.glob("*options.json")) and not any(path.glob("*.hdf5")):
            cause = "found no encoder.pkl, options.json or model.tar.gz: this is not an ELMo model"
            raise InputError(location, None, cause)
        return read_original(_only(path, "*options.json"), _only(path, "*.hdf5"))
    if path.suffix == ".json":
        return read_original(path, _partner(path, "options.json", "weights.hdf5", "*.hdf5"))
    if path.suffix in (".hdf5", ".h5"):
        return read_original(_partner(path, "weights.hdf5", "options.json", "*options.json"), path)
    return read_archive(path)


def _partner(path: Path, ending: str, other_ending: str, pattern: str) -> Path:
    """Published files come in pairs, NAME_options.json and NAME_weights.hdf5."""
    named_alike = path.with_name(path.name.removesuffix(ending) + other_ending)
    return named_alike if named_alike.exists() else _only(path.parent, pattern)


def _only(folder: Path, pattern: str) -> Path:
    matches = list(folder.glob(pattern))
    if len(matches) != 1:
        raise InputError(folder / pattern, None, f"expected one such file, found {len(matches)}")
    return matches[0]
