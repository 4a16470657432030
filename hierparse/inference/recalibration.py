"""Calibrates a finished model, without training it again."""

import io
import tarfile
from dataclasses import asdict, replace
from pathlib import Path

from hierparse import files
from hierparse.annotation.calibration import fit_temperatures
from hierparse.annotation.scores import Temperatures
from hierparse.errors import InputError
from hierparse.exports.file import Export, is_export, read_export, write_export
from hierparse.files import PathLike
from hierparse.inference.records import is_record_file, read_model_record
from hierparse.inference.stages import load_stage, model_paths
from hierparse.record import ARCHIVE_PATH, Record
from hierparse.treebank.conll import read_treebank


def calibrate(model: PathLike | None, dev: PathLike, output: PathLike) -> Temperatures:
    """Write a calibrated copy of an archive, an export or, for None, the bundled model."""
    files.refuse_overwriting(output, [dev])
    (path,) = model_paths([] if model is None else [model])
    if path.is_dir():
        raise InputError(path, None, "this is a folder; name its model.tar.gz")
    sentences = list(read_treebank(dev))
    temperatures = fit_temperatures(load_stage(path, None).scorer, sentences)
    record = replace(read_model_record(path), calibration=asdict(temperatures))
    if is_export(path):
        write_export(Export(record.to_settings(), read_export(path).graphs), output)
    else:
        _copy_archive(path, record, output)
    return temperatures


def _copy_archive(path: Path, record: Record, output: PathLike) -> None:
    entry, content = tarfile.TarInfo(ARCHIVE_PATH), f"{record.to_line()}\n".encode()
    entry.size = len(content)
    with (
        files.replacing(output) as scratch,
        scratch.open("wb") as stream,
        tarfile.open(output, "w:gz", stream) as new,  # gzip records this name
        files.open_archive(path) as old,
    ):
        for member in old:
            if not is_record_file(member.name):
                new.addfile(member, old.extractfile(member) if member.isfile() else None)
        new.addfile(entry, io.BytesIO(content))
