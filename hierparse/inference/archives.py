"""Opens the archives that `allennlp train` writes."""

import pickle
import tarfile
import zlib
from typing import TYPE_CHECKING

from hierparse import files
from hierparse.environment import require_allennlp
from hierparse.errors import InputError
from hierparse.exports.file import is_export, write_export
from hierparse.files import PathLike

if TYPE_CHECKING:
    from hierparse.predictors.sentence_predictor import SentencePredictor

_DAMAGE = (tarfile.TarError, EOFError, OSError, zlib.error, pickle.UnpicklingError)


def load_predictor(path: PathLike, cuda_device: int | None = None) -> "SentencePredictor":
    """Load a tagger or a parser, by default onto the GPU if there is one."""
    archive_path = files.local_path(path)
    if not archive_path.exists():
        raise InputError(path, None, "no such model")
    if is_export(archive_path):
        raise InputError(path, None, "this is an export; name the model.tar.gz that it came from")
    require_allennlp()
    import torch
    from allennlp.models.archival import load_archive

    from hierparse import plugin
    from hierparse.models.sentence_model import SentenceModel

    if cuda_device is None:
        cuda_device = 0 if torch.cuda.is_available() else -1
    try:
        archive = load_archive(archive_path, cuda_device)
    except _DAMAGE as error:
        raise InputError(path, None, f"not a model archive, or cut off ({error})") from error
    if not isinstance(archive.model, SentenceModel):
        kind = archive.config["model"]["type"]
        raise InputError(path, None, f"it holds a {kind} model, not a hierparse tagger or parser")
    return plugin.SentencePredictor(archive.model, archive.validation_dataset_reader)


def export_archive(archive: PathLike, output: PathLike, int8: bool = False) -> None:
    """Write a tagger or a biaffine parser as a file that runs without torch and AllenNLP."""
    files.refuse_overwriting(output, [archive])
    predictor = load_predictor(archive, cuda_device=-1)
    from hierparse.exports.conversion import convert

    write_export(convert(predictor, int8), output)
