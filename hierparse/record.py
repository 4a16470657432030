"""How a model describes itself: one versioned JSON object in every archive and export."""

import base64
import bz2
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hierparse import migrations
from hierparse.errors import HierparseError

FORMAT_VERSION = 4

Settings = dict[str, Any]

# A model's constructor sees nothing of its archive but the vocabulary, so an archive keeps the
# record as the one entry of this namespace. The ending spares it padding and unknown entries.
NAMESPACE = "record_labels"
ARCHIVE_PATH = f"vocabulary/{NAMESPACE}.txt"
EXPORT_PATH = "model.json"

_OF_LANGUAGE = ("codecs", "relations", "calibration", "agreement", "tokenizer", "rows")
_MAX_LANGUAGE_BYTES = 10**9
_ABOUT_AN_ANCESTOR = ("licence", "note", "train", "distilled")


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
    languages: of a model that has several, each one's own fields. They are compressed, since a run
        needs few of them. The fields above are then those for any other language.
    rows: by column, where a language's scores are among those of the layer that all share.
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
    languages: dict[str, str] = field(default_factory=dict)
    rows: dict[str, list[int]] | None = None

    def of_language(self, language: str) -> "Record":
        """The record with the fields of this language, if the language has its own."""
        if language not in self.languages:
            return self
        fields = json.loads(_unpacked(self.languages[language]))
        return replace(self, **{name: fields[name] for name in _OF_LANGUAGE})

    def with_language(self, language: str, **changes: Any) -> "Record":
        """A copy with these fields changed for this language, or for `ANY_LANGUAGE`."""
        if not language:
            return replace(self, **changes)
        old = self.of_language(language) if language in self.languages else Record()
        before, after = (
            json.dumps({name: getattr(record, name) for name in _OF_LANGUAGE})
            for record in (old, replace(old, **changes))
        )
        if before == after:
            return self
        packed = base64.b64encode(bz2.compress(after.encode())).decode()
        return replace(self, languages={**self.languages, language: packed})

    @property
    def columns(self) -> list[str]:
        """The columns that the model predicts."""
        tree = ["head", "deprel"] if self.relations else []
        return [codec["column"] for codec in self.codecs] + tree

    @property
    def labels(self) -> dict[str, list[str]]:
        """The labels of each column that is chosen from a list, which lemmas are not."""
        codecs = [*self.codecs, *filter(None, [self.relations])]
        return {codec["column"]: codec["labels"] for codec in codecs if codec["column"] != "lemma"}

    @property
    def words(self) -> Collection[str]:
        """The words that its tokenizer knows, in lower case and the most frequent first."""
        return dict.keys(self.tokenizer["inventory"]["lexicon"]) if self.tokenizer else ()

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


def with_ancestor(about: Settings, role: str, name: str) -> Settings:
    """A description in which this model heads the `parents` or `teachers` of the next one."""
    own = {key: about[key] for key in _ABOUT_AN_ANCESTOR if key in about}
    return {**about, role: [{"model": name, **own}, *about.get(role, [])]}


def _unpacked(packed: str) -> bytes:
    return bz2.BZ2Decompressor().decompress(base64.b64decode(packed), _MAX_LANGUAGE_BYTES)


def holds_record(namespace: str) -> bool:
    return namespace == NAMESPACE or migrations.holds_settings(namespace)
