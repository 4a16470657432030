"""Keeps what an embedder learned from its `pretrained_file` in the vocabulary.

AllenNLP rebuilds an archived model without that argument, and the vocabulary is the only part of
the archive that a constructor sees.
"""

import json
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

FORMAT_VERSION = 1


def remember(vocab: Vocabulary, name: str, settings: dict[str, Any]) -> None:
    # Escaping @ keeps the vocabulary file from reading @@NEWLINE@@ in a word as a line break.
    entry = json.dumps({"format": FORMAT_VERSION, **settings}).replace("@", "\\u0040")
    if vocab.add_token_to_namespace(entry, _namespace(name)) != 0:
        raise ConfigurationError(
            f"the vocabulary already holds another pretrained file under the name {name!r}: "
            "give each embedder its own `name`"
        )


def recall(vocab: Vocabulary, name: str) -> dict[str, Any]:
    if vocab.get_vocab_size(_namespace(name)) == 0:
        raise ConfigurationError(f"the embedder {name!r} needs a `pretrained_file`")
    settings = json.loads(vocab.get_token_from_index(0, _namespace(name)))
    if settings.pop("format") > FORMAT_VERSION:
        raise ConfigurationError(
            "this archive was written by a later hierparse; upgrade to load it"
        )
    return settings


def _namespace(name: str) -> str:
    return f"{name}_settings_labels"  # the ending spares it padding and unknown entries
