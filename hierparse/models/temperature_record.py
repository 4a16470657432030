"""A parser's temperatures in its vocabulary, and the file in which version 1 kept them."""

import json
from dataclasses import asdict

from allennlp.data import Vocabulary

from hierparse.annotation.scores import Temperatures
from hierparse.data.vocabulary_record import read_record

RECORD_PATH = "vocabulary/temperature_labels.txt"


def to_record(temperatures: Temperatures) -> bytes:
    return json.dumps(asdict(temperatures)).encode() + b"\n"


def recorded_temperatures(vocab: Vocabulary) -> Temperatures | None:
    calibration = read_record(vocab).calibration
    return Temperatures(**calibration) if calibration else None
