"""Keeps a parser's temperatures in its vocabulary, so that they can change without the weights."""

import json
from dataclasses import asdict

from allennlp.data import Vocabulary

from hierparse.annotation.scores import Temperatures

_NAMESPACE = "temperature_labels"  # the ending spares it padding and unknown entries

# Where it lies in a run's folder and in an archive.
RECORD_PATH = f"vocabulary/{_NAMESPACE}.txt"


def to_record(temperatures: Temperatures) -> bytes:
    return json.dumps(asdict(temperatures)).encode() + b"\n"


def recorded_temperatures(vocab: Vocabulary) -> Temperatures | None:
    if _NAMESPACE not in vocab.get_namespaces():
        return None
    return Temperatures(**json.loads(vocab.get_token_from_index(0, _NAMESPACE)))
