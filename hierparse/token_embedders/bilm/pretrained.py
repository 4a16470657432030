"""Tells the formats of pretrained biLMs apart, and reads hierparse's own."""

from pathlib import Path
from urllib.parse import urlsplit

from hierparse import files
from hierparse.annotation.bilm_lexicon import CHARACTERS, WORDS
from hierparse.data.tensor_files import read_tensors
from hierparse.errors import InputError, blaming
from hierparse.files import PathLike
from hierparse.files.model_archive import ARCHIVE, VOCABULARY, stored_model, unpacked_archive
from hierparse.token_embedders.bilm import manylangs_format
from hierparse.token_embedders.bilm.architecture import UNFIT, Architecture
from hierparse.token_embedders.bilm.network import BiLm, bilm_for_vocabulary
from hierparse.token_embedders.bilm.original_format import read_original

# Published files come in pairs, NAME_options.json and NAME_weights.hdf5.
_OPTIONS, _WEIGHTS = "options.json", "weights.hdf5"

_MODEL_TYPES = ("hierparse_bilm", "hierparse.plugin.BidirectionalLanguageModel")


def read_bilm(location: PathLike) -> BiLm:
    """Read an ELMoForManyLangs folder, the original format, or a `hierparse_bilm` archive.

    The original format is named by its folder or either of its files, and an archive by itself or
    by the folder of its training run. A folder may be zipped, and any file may be a URL.
    """
    path = files.local_path(location)
    if not path.exists():
        raise InputError(location, None, "no such ELMo file or folder")
    with files.named_as(location, path):
        if path.is_dir():
            return _read_folder(path)
        if files.is_zip(path):
            with files.unzipped(path) as folder, files.named_as(location, folder):
                return _read_folder(_innermost(folder))
        suffix = Path(files.file_name(location)).suffix  # a cached download has none
        if suffix == ".json":
            weights = _partner(location, _OPTIONS, _WEIGHTS, "*.hdf5")
            with files.named_as(weights, copy := files.local_path(weights)):
                return read_original(path, copy)
        if suffix in (".hdf5", ".h5"):
            options = _partner(location, _WEIGHTS, _OPTIONS, "*options.json")
            with files.named_as(options, copy := files.local_path(options)):
                return read_original(copy, path)
        return read_archive(path)


def _read_folder(folder: Path) -> BiLm:
    if any((folder / name).exists() for name in manylangs_format.FILES):
        return manylangs_format.read_manylangs(folder)
    if (folder / ARCHIVE).exists() or (folder / VOCABULARY).exists():
        return read_archive(stored_model(folder))
    if not any(folder.glob("*options.json")) and not any(folder.glob("*.hdf5")):
        cause = "found no encoder.pkl, options.json or model.tar.gz: this is not an ELMo model"
        raise InputError(folder, None, cause)
    return read_original(_only(folder, "*options.json"), _only(folder, "*.hdf5"))


def _innermost(folder: Path) -> Path:
    """A zip may hold a model's files, or the folder that they are in."""
    entries = list(folder.iterdir())
    return _innermost(entries[0]) if len(entries) == 1 and entries[0].is_dir() else folder


def _partner(location: PathLike, ending: str, other_ending: str, pattern: str) -> PathLike:
    """The other file of the original format: the one named alike, or else the only one there."""
    name = files.file_name(location)
    named_alike = name.removesuffix(ending) + other_ending
    if files.is_url(str(location)):
        if not name.endswith(ending):
            cause = f"by URL, the two files must be named NAME{_OPTIONS} and NAME{_WEIGHTS}"
            raise InputError(location, None, cause)
        url = urlsplit(str(location))
        return url._replace(path=url.path.removesuffix(name) + named_alike).geturl()
    folder = files.local_path(location).parent
    return folder / named_alike if (folder / named_alike).exists() else _only(folder, pattern)


def _only(folder: Path, pattern: str) -> Path:
    matches = list(folder.glob(pattern))
    if len(matches) != 1:
        raise InputError(folder / pattern, None, f"expected one such file, found {len(matches)}")
    return matches[0]


def read_archive(path: Path) -> BiLm:
    """The biLM of a `hierparse_bilm`. Nothing that its config names is built."""
    with unpacked_archive(path) as archive, blaming(path, UNFIT):
        model = archive.config["model"]
        if model["type"] not in _MODEL_TYPES:
            raise InputError(path, None, f"it holds a {model['type']} model, not a hierparse_bilm")
        listed = {name: archive.folder / VOCABULARY / f"{name}.txt" for name in (WORDS, CHARACTERS)}
        entries = {
            name: file.read_bytes().decode().split("\n")[1:-1] for name, file in listed.items()
        }
        bilm = bilm_for_vocabulary(Architecture(**model.get("architecture", {})), entries)
        weights = read_tensors(archive.weights)
        bilm.load_state_dict(
            {key.removeprefix("bilm."): w for key, w in weights.items() if key.startswith("bilm.")}
        )
    return bilm
