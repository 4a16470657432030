"""Reads what earlier releases stored. The rest of hierparse knows only the current formats.

A model that was fine-tuned from an old one may hold old entries under a new format's number, so the
functions on entries run for every model. They change no entry of the current format.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from hierparse.files.inputs import ending
from hierparse.text.addresses import is_address
from hierparse.text.typography import plain, plain_entries

Settings = dict[str, Any]

# The vocabulary namespaces in which archives of format 1 keep their settings.
_CALIBRATION, _EMBEDDER_ENDING = "temperature_labels", "_settings_labels"
# A model of format 1 or 2 may know each of these as one character: a dash, and an ellipsis.
LONG_MARKS = ("--", "...")
# This model is kept only because the fingerprints of its release are digests of its bytes.
_ENGLISH_OF_0_3 = Path(__file__).with_name("bundled") / "english_0_3.hierparse"


def record_of_export(settings: Settings) -> Settings:
    """The fields of a record, from the `model.json` of an export of format 1."""
    fields = dict(settings)
    fields["codecs"] = [{"kind": "labels", **tags} for tags in fields.pop("tags")]
    fields["calibration"] = fields.pop("temperatures")
    return fields


def codec_of_format_2(settings: Settings) -> Settings:
    """Lemmas had two bonuses where clues now have weights, and scores counted twice as much."""
    if settings["kind"] != "lemma_rules":
        return settings
    fields = dict(settings)
    weights = {
        "is_lemma": fields.pop("known_lemma_bonus") / 2,
        "is_lemma_of_word": fields.pop("known_pair_bonus") / 2,
    }
    return fields | {"weights": {"": weights}, "unscored_cost": 1000.0, "network_weight": 0.5}


def current_codec(settings: Mapping[str, Any]) -> Settings:
    """Lemmas once had `cuts`, and weights for other clues. The usual weights take their place."""
    fields = dict(settings)
    if fields["kind"] == "lemma_rules" and fields.pop("cuts", None) is not None:
        fields["weights"] = {"": {}}
    return fields


def plain_vocabulary(vocab: Any) -> None:
    """An archive of format 1 or 2 may know words and characters by their typographic spellings."""
    for namespace in vocab.get_namespaces():
        if vocab.is_padded(namespace) and not namespace.startswith("given_"):
            known = vocab.get_index_to_token_vocabulary(namespace)
            known.update(enumerate(plain_entries(known[k] for k in range(len(known)))))
            vocab._token_to_index[namespace] = {entry: k for k, entry in known.items()}


def lemma_examples(labels: Iterable[str]) -> Iterator[list[str]]:
    """The fields of each label. In format 2 they were not plain, and could hold an address."""
    for form, lemma, *tags in (label.split("\t") for label in labels):
        if not is_address(lemma):
            yield [plain(form), lemma, *tags]


def tokenizer_inventory(stored: Mapping[str, Any], runs_of: Callable[[str], list[str]]) -> Settings:
    """In format 2, entries were not plain and could be addresses. Each keeps its number."""

    def made_plain(entries: Iterable[str]) -> list[str]:
        # An em dash stood for a dash of any length, so it is read as a short one.
        return plain_entries(entry.replace("—", "–") for entry in entries)

    lexicon = dict(zip(made_plain(stored["lexicon"]), stored["lexicon"].values(), strict=True))
    personal = set(filter(is_address, lexicon))
    lexicon = {form: entry for form, entry in lexicon.items() if form not in personal}
    names = set(runs_of(" ".join(personal))).difference(lexicon) if personal else ()
    forms = zip(made_plain(stored["expansions"]), stored["expansions"].items(), strict=True)
    return {
        **stored,
        "characters": made_plain(stored["characters"]),
        "bigrams": made_plain(stored["bigrams"]),
        "runs": [
            "" if run in names and len(run) > 1 else run for run in made_plain(stored["runs"])
        ],
        "lexicon": lexicon,
        # There is an edit for each character.
        "expansions": {
            new: edits
            for new, (old, edits) in forms
            if len(new) == len(old) and new not in personal
        },
    }


def graphs_of_export(record: Settings) -> list[str]:
    """The graphs that an export must have. Releases 0.1 and 0.2 did not list them."""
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


def fingerprint_of_0_3(options: str) -> str:
    """Up to release 0.3, the English model counted in the fingerprint of an `--output-dir`."""
    return hashlib.sha256(options.encode() + _ENGLISH_OF_0_3.read_bytes()).hexdigest()


def output_name_of_0_2(source: str) -> str:
    """Release 0.2 dropped fewer endings in an `--output-dir`, and always added `.conllu`."""
    return re.sub(r"(?i)(\.(txt|conll[ux]?))?(\.(gz|xz|bz2))?$", "", source, count=1) + ".conllu"


def is_source_of_0_3(source: Path, state: list[int], record: Settings) -> bool:
    """Up to release 0.3, a record knew its input by path, size and time, and by no digest."""
    if "source_digest" in record or record.get("state") != state:
        return False
    return record["source"] == str(source) or not Path(record["source"]).exists()


def is_read_as_before(source: Path, kind: str | None, is_of_rows: bool, record: Settings) -> bool:
    """Up to release 0.3, other parts of Markdown and tables were read. Those are begun again."""
    is_markdown = (kind or ending(source)) in ("md", "markdown")
    return "source_digest" in record or not (is_markdown or is_of_rows)
