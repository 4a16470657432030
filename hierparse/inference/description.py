"""What `hierparse info` says about a model. Nothing in the model is run or unpickled."""

import json
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.exports.file import is_export
from hierparse.files import PathLike
from hierparse.inference.records import read_model_record
from hierparse.inference.stages import model_paths
from hierparse.record import Record
from hierparse.treebank.sentence import BLANK, TAG_COLUMNS


def describe(model: PathLike | None = None) -> dict[str, Any]:
    """Of an archive, a run's folder, an export or, for None, the bundled model."""
    (path,) = model_paths([] if model is None else [model])
    if (path / "model.tar.gz").exists():
        path /= "model.tar.gz"
    record = read_model_record(path)
    labels = _labels(record)
    if not labels and record.tokenizer is None and path.is_file():
        labels = _labels_of_version_1(path)
    needs = [
        i["column"] for i in record.inputs if i["column"] != "form" and BLANK not in i["entries"]
    ]
    return {
        "file": path.name,
        "kind": "export" if is_export(path) else "archive",
        "megabytes": round(path.stat().st_size / 1e6, 1),
        "predicts": record.columns or [*labels, *(["head"] if "deprel" in labels else [])],
        **({"needs": needs} if record.inputs else {}),
        **({"int8": True} if record.int8 else {}),
        "tokenizer": record.tokenizer is not None,
        "calibrated": record.calibration is not None,
        **record.about,
        "labels": labels,
    }


def _labels(record: Record) -> dict[str, list[str]]:
    """A lemma is not chosen from a list."""
    codecs = [*record.codecs, *filter(None, [record.relations])]
    return {codec["column"]: codec["labels"] for codec in codecs if codec["column"] != "lemma"}


def _labels_of_version_1(path: Path) -> dict[str, list[str]]:
    """Its vocabulary has every column's labels, and its config says which it predicts."""
    with files.open_archive(path) as archive:
        texts = {
            member.name: stream.read().decode()
            for member in archive
            if member.name.endswith(("config.json", "_labels.txt"))
            and (stream := archive.extractfile(member))
        }
    model = json.loads(texts.get("config.json", "{}")).get("model", {})
    columns = (model["tagger"].get("columns") or TAG_COLUMNS) if model.get("tagger") else []
    if "parser" in model.get("type", "").lower():
        columns = [*columns, "deprel"]
    labels = {c: texts.get(f"vocabulary/{c}_labels.txt", "").split("\n")[:-1] for c in columns}
    return {column: values for column, values in labels.items() if set(values) - {BLANK}}
