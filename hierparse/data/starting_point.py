"""The archive that a fine-tuning run starts from."""

import json
import zipfile
from pathlib import Path
from typing import NamedTuple

from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import archival
from allennlp.models.model import remove_keys_from_params

from hierparse import files
from hierparse.bundled import BUNDLED_ARCHIVE
from hierparse.data.vocabulary_record import read_record
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.record import Settings


class StartingPoint(NamedTuple):
    """`recipe` is all of the archive's config that its fine-tuned descendants need."""

    vocab: Vocabulary
    recipe: Settings


def starting_archive(path: PathLike) -> Path:
    """An empty path stands for the bundled model."""
    archive = files.local_path(path) if path else BUNDLED_ARCHIVE
    if not archive.is_file():
        raise InputError(path, None, "no such archive; name a model.tar.gz")
    if zipfile.is_zipfile(archive):
        raise InputError(path, None, "this is an export; name the model.tar.gz that it came from")
    return archive


def read_starting_point(path: PathLike) -> StartingPoint:
    with archival.extracted_archive(starting_archive(path)) as folder:
        vocab = Vocabulary.from_files(Path(folder, "vocabulary"))
        config = json.loads(Path(folder, archival.CONFIG_NAME).read_bytes())
    return StartingPoint(vocab, read_record(vocab).recipe or _recipe(config))


def _recipe(config: Settings) -> Settings:
    model = Params(config["model"])
    remove_keys_from_params(model)  # what came from pretrained files is in the archive
    return {
        "reader": config.get("validation_dataset_reader", config["dataset_reader"]),
        "model": model.as_dict(quiet=True),
        "min_count": config.get("vocabulary", {}).get("min_count"),
        "validation_metric": config["trainer"].get("validation_metric", "-loss"),
    }
