"""Keeps what an embedder learned from its `pretrained_file` in the model's record.

AllenNLP rebuilds an archived model without that argument.
"""

import json
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from hierparse.data.vocabulary_record import read_record, update_record


def remember(vocab: Vocabulary, name: str, settings: dict[str, Any]) -> None:
    embedders, as_stored = read_record(vocab).embedders, json.loads(json.dumps(settings))
    if embedders.get(name, as_stored) != as_stored:
        raise ConfigurationError(
            f"the vocabulary already holds another pretrained file under the name {name!r}: "
            "give each embedder its own `name`"
        )
    update_record(vocab, embedders=embedders | {name: as_stored})


def recall(vocab: Vocabulary, name: str) -> dict[str, Any]:
    embedders = read_record(vocab).embedders
    if name not in embedders:
        raise ConfigurationError(f"the embedder {name!r} needs a `pretrained_file`")
    return embedders[name]
