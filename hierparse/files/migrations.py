"""Reads what earlier releases stored. The rest of hierparse knows only the current formats."""

import re
from pathlib import Path
from typing import Any

from hierparse.files.inputs import ending

Settings = dict[str, Any]

# The vocabulary namespaces in which archives of format 1 keep their settings.
_CALIBRATION, _EMBEDDER_ENDING = "temperature_labels", "_settings_labels"


def record_of_export(settings: Settings) -> Settings:
    """The fields of a record, from the `model.json` of an export of format 1."""
    fields = dict(settings)
    fields["codecs"] = [{"kind": "labels", **tags} for tags in fields.pop("tags")]
    fields["calibration"] = fields.pop("temperatures")
    return fields


def codec_of_format_2(settings: Settings) -> Settings:
    """Its lemmas had two bonuses where now clues have weights, and scores counted twice as much."""
    if settings["kind"] != "lemma_rules":
        return settings
    fields = dict(settings)
    weights = {
        "is_lemma": fields.pop("known_lemma_bonus") / 2,
        "is_lemma_of_word": fields.pop("known_pair_bonus") / 2,
    }
    # Of its rare edits, those that only remove an ending did more good than harm.
    cuts = [
        end
        for start, new_start, end, new_end, _ in fields["edits"]
        if not start + new_start + new_end
    ]
    return fields | {"weights": {"": weights}, "unscored_cost": 1000.0, "cuts": cuts}


def graphs_of_export(record: Settings) -> list[str]:
    """Those that an export must have. Releases 0.1 and 0.2 did not list them."""
    graphs = ["embedder", "encoder"]
    if any(given["kind"] == "elmo" for given in record["inputs"]):
        graphs.append("context")
    return [*graphs, "relations"] if record["relations"] else graphs


def holds_settings(namespace: str) -> bool:
    return namespace == _CALIBRATION or namespace.endswith(_EMBEDDER_ENDING)


def record_of_archive(namespaces: dict[str, Settings]) -> Settings:
    """The fields of a record, from the namespaces that hold settings in an archive of format 1."""
    fields: Settings = {}
    for namespace, settings in namespaces.items():
        if namespace == _CALIBRATION:
            fields["calibration"] = settings
        else:
            del settings["format"]
            fields.setdefault("embedders", {})[namespace.removesuffix(_EMBEDDER_ENDING)] = settings
    return fields


def labels_of_archive(model: Settings, vocabulary: Path) -> dict[str, list[str]]:
    """In format 1 the vocabulary has every column's labels, and the config says which count."""
    tagger = model.get("tagger")
    columns = (tagger.get("columns") or ["upos", "xpos", "feats"]) if tagger else []
    if "parser" in model["type"].lower():
        columns = [*columns, "deprel"]
    paths = {column: vocabulary / f"{column}_labels.txt" for column in columns}
    labels = {c: p.read_text("utf-8").split("\n")[:-1] for c, p in paths.items() if p.exists()}
    return {column: values for column, values in labels.items() if set(values) - {"_"}}


def is_output_as_written(output: Path, size: int, record: Path) -> bool:
    """Release 0.1 kept no digest in an `--output-dir`, but saved a record after the last write."""
    status = output.stat()
    return status.st_size == size and status.st_mtime_ns <= record.stat().st_mtime_ns


def output_name_of_0_2(source: str) -> str:
    """In an `--output-dir`, it dropped fewer file endings and always added `.conllu`."""
    return re.sub(r"(?i)(\.(txt|conll[ux]?))?(\.(gz|xz|bz2))?$", "", source, count=1) + ".conllu"


def is_read_as_before(source: Path, record: Settings) -> bool:
    """Release 0.2 read Markdown with its markup, so what it began cannot be continued."""
    return "format" in record or ending(source) not in ("md", "markdown")
