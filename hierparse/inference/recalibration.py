"""Calibrates a finished model, without training it again."""

import io
import tarfile
from dataclasses import asdict
from pathlib import Path

from hierparse import files
from hierparse.annotation.calibration import fit_temperatures
from hierparse.annotation.scores import Temperatures
from hierparse.errors import InputError
from hierparse.exports.file import Export, is_export, read_export, write_export
from hierparse.files import PathLike
from hierparse.inference.stages import load_stage, model_paths
from hierparse.treebank.conll import read_treebank


def calibrate(model: PathLike | None, dev: PathLike, output: PathLike) -> Temperatures:
    """Write a calibrated copy of an archive, an export or, for None, the bundled model."""
    files.refuse_overwriting(output, [dev])
    (path,) = model_paths([] if model is None else [model])
    if path.is_dir():
        raise InputError(path, None, "this is a folder; name its model.tar.gz")
    sentences = list(read_treebank(dev))
    temperatures = fit_temperatures(load_stage(path, None).scorer, sentences)
    if is_export(path):
        export = read_export(path)
        settings = export.settings | {"temperatures": asdict(temperatures)}
        write_export(Export(settings, export.graphs), output)
    else:
        _copy_archive(path, temperatures, output)
    return temperatures


def _copy_archive(path: Path, temperatures: Temperatures, output: PathLike) -> None:
    from hierparse.models.temperature_record import RECORD_PATH, to_record

    record, content = tarfile.TarInfo(RECORD_PATH), to_record(temperatures)
    record.size = len(content)
    with (
        files.replacing(output) as scratch,
        tarfile.open(path) as old,
        tarfile.open(scratch, "w:gz") as new,
    ):
        for member in old:
            if member.name != RECORD_PATH:
                new.addfile(member, old.extractfile(member) if member.isfile() else None)
        new.addfile(record, io.BytesIO(content))
