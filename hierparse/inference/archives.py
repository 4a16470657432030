"""What only an archive can give, since it takes the torch model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from hierparse import files
from hierparse.annotation.annotator import with_description
from hierparse.files import PathLike
from hierparse.inference.model_file import open_model, write_export
from hierparse.languages.catalogue import find_model

if TYPE_CHECKING:
    from hierparse.predictors import SentencePredictor


def load_predictor(archive: PathLike, cuda_device: int | None = None) -> "SentencePredictor":
    """Load a tagger or a parser, by default onto the GPU if there is one."""
    with open_model(archive) as model:
        return model.predictor(cuda_device)


def export_archive(
    archive: PathLike, output: PathLike, int8: bool = False, about: Mapping[str, str] | None = None
) -> None:
    """Write a tagger or a parser as a file that runs without torch and AllenNLP.

    `about` may set the record's `language`, `licence` and `note`.
    """
    files.refuse_overwriting(output, [find_model(archive)])
    predictor = load_predictor(archive, cuda_device=-1)
    from hierparse.export.conversion import convert, in_8_bits

    record, graphs = convert(predictor)
    if int8:
        record, graphs = in_8_bits(record, graphs)
    write_export(with_description(record, about or {}), graphs, output)
