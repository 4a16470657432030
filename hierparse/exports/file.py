"""The export file: a zip of its record, `model.json`, and ONNX graphs, with nothing pickled."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.record import FORMAT_VERSION, LaterFormatError, Record

_SETTINGS = "model.json"


@dataclass(frozen=True)
class Export:
    settings: dict[str, Any]
    graphs: dict[str, bytes]

    @property
    def record(self) -> Record:
        return Record.from_settings({"format": FORMAT_VERSION, **self.settings})


def is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04"


def write_export(export: Export, path: PathLike) -> None:
    settings = json.dumps({"format": FORMAT_VERSION, **export.settings}).encode()
    members = {_SETTINGS: settings, **{f"{name}.onnx": g for name, g in export.graphs.items()}}
    with files.replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # A `ZipInfo` has a fixed date, so one model always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_export(path: Path) -> Export:
    try:
        with zipfile.ZipFile(path) as archive:
            settings = Record.from_settings(json.loads(archive.read(_SETTINGS))).to_settings()
            names = [name for name in archive.namelist() if name.endswith(".onnx")]
            graphs = {name.removesuffix(".onnx"): archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, None, f"not an exported model, or cut off ({error})") from error
    except LaterFormatError as error:
        raise InputError(path, None, str(error)) from error
    return Export(settings, graphs)
