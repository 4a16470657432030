"""How a model describes itself: one versioned JSON object in every archive and export."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hierparse.errors import HierparseError
from hierparse.files import migrations

FORMAT_VERSION = 3

Settings = dict[str, Any]

# A model's constructor sees nothing of its archive but the vocabulary, so an archive keeps the
# record as the one entry of this namespace. The ending spares it padding and unknown entries.
NAMESPACE = "record_labels"
ARCHIVE_PATH = f"vocabulary/{NAMESPACE}.txt"


@dataclass(frozen=True)
class Record:
    """All of a model that is neither its config nor its network's weights.

    codecs: one for each column that is predicted word by word.
    relations, decoder: a parser's relations, and how it finds a tree.
    calibration: the temperatures of a parser that has been calibrated.
    agreement: what its treebank lets stand together, if its columns are to agree.
    embedders: by name, what each embedder learned from its pretrained file.
    inputs: how an export turns words into ids. An archive has its indexers for that.
    tokenizer: the trained tokenizer, whole, if there is one.
    recipe: of a fine-tuned model, the reader and the model that the original's config described.
    int8: whether an export computes in 8 bits.
    about: what people want to know, such as its language, its training files and its dev scores.
    """

    codecs: list[Settings] = field(default_factory=list)
    relations: Settings | None = None
    decoder: str = "mst"
    calibration: Settings | None = None
    embedders: dict[str, Settings] = field(default_factory=dict)
    inputs: list[Settings] = field(default_factory=list)
    tokenizer: Settings | None = None
    about: Settings = field(default_factory=dict)
    recipe: Settings = field(default_factory=dict)
    int8: bool = False
    agreement: Settings | None = None

    @property
    def columns(self) -> list[str]:
        """The columns that the model predicts."""
        tree = ["head", "deprel"] if self.relations else []
        return [codec["column"] for codec in self.codecs] + tree

    @property
    def labels(self) -> dict[str, list[str]]:
        """Of each column that is chosen from a list, as a lemma is not."""
        codecs = [*self.codecs, *filter(None, [self.relations])]
        return {codec["column"]: codec["labels"] for codec in codecs if codec["column"] != "lemma"}

    def to_settings(self) -> Settings:
        return {"format": FORMAT_VERSION, **vars(self)}

    def to_line(self) -> str:
        # Escaping @ keeps the vocabulary file from reading @@NEWLINE@@ in a word as a line break.
        return json.dumps(self.to_settings()).replace("@", "\\u0040")

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Record":
        """Read a record of any format."""
        fields = dict(settings)
        version = fields.pop("format")
        if version > FORMAT_VERSION:
            raise HierparseError("a later hierparse wrote this model; upgrade to load it")
        if version == 1:
            fields = migrations.record_of_export(fields)
        elif version == 2:
            fields["codecs"] = list(map(migrations.codec_of_format_2, fields["codecs"]))
        return cls(**fields)

    @classmethod
    def from_vocabulary(cls, entries: Mapping[str, str]) -> "Record":
        """Read an archive of any format, given the entry of each namespace that `holds_record`."""
        stored = {namespace: json.loads(entry) for namespace, entry in entries.items()}
        record = cls.from_settings(stored.pop(NAMESPACE)) if NAMESPACE in stored else cls()
        return replace(record, **migrations.record_of_archive(stored))


def holds_record(namespace: str) -> bool:
    return namespace == NAMESPACE or migrations.holds_settings(namespace)
