"""What AllenNLP's trainer is given besides the model: schedulers and callbacks."""

from hierparse.training.after_training import (
    AgreementCallback,
    CalibrationCallback,
    TokenizerStorage,
)
from hierparse.training.dev_set import BestEpoch
from hierparse.training.eight_bit_encoder import EightBitEncoder
from hierparse.training.fine_tuning import Holding
from hierparse.training.given_tags import GivenTagsCheck
from hierparse.training.reporting import Description, Progress
from hierparse.training.schedules import ExponentialDecay, InheritedMetric, ValidationInterval
from hierparse.training.tokenizer_training import TokenizerTraining

__all__ = [
    "AgreementCallback",
    "BestEpoch",
    "CalibrationCallback",
    "Description",
    "EightBitEncoder",
    "ExponentialDecay",
    "GivenTagsCheck",
    "Holding",
    "InheritedMetric",
    "Progress",
    "TokenizerStorage",
    "TokenizerTraining",
    "ValidationInterval",
]
