"""The archive that a fine-tuning run starts from."""

import json
import zipfile
from pathlib import Path
from typing import NamedTuple

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import archival
from allennlp.models.model import remove_keys_from_params

from hierparse import files
from hierparse.data.vocabulary_record import read_record
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.record import Settings


class StartingPoint(NamedTuple):
    """`recipe` is all of the archive's config that its fine-tuned descendants need."""

    vocab: Vocabulary
    recipe: Settings


def read_starting_point(path: PathLike) -> StartingPoint:
    if not path:
        raise ConfigurationError("MODEL_PATH must name the model.tar.gz to start from")
    archive = files.local_path(path)
    if not archive.is_file():
        raise InputError(path, None, "no such archive; name a model.tar.gz")
    if zipfile.is_zipfile(archive):
        raise InputError(path, None, "this is an export; name the model.tar.gz that it came from")
    with archival.extracted_archive(archive) as folder:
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
