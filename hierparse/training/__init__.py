"""The trainer, its callbacks and its schedulers."""

from hierparse.training.after_training import (
    AgreementCallback,
    CalibrationCallback,
    TokenizerStorage,
)
from hierparse.training.budget import TimeBudget
from hierparse.training.eight_bit_encoder import EightBitEncoder
from hierparse.training.fine_tuning import Holding
from hierparse.training.given_tags import GivenTagsCheck
from hierparse.training.reporting import Description, Progress
from hierparse.training.schedules import (
    BestEpoch,
    ExponentialDecay,
    InheritedMetric,
    ValidationInterval,
)
from hierparse.training.teacher_vectors import TeacherVectors
from hierparse.training.tokenizer_training import TokenizerTraining
from hierparse.training.trainer import HierparseTrainer

__all__ = [
    "AgreementCallback",
    "BestEpoch",
    "CalibrationCallback",
    "Description",
    "EightBitEncoder",
    "ExponentialDecay",
    "GivenTagsCheck",
    "HierparseTrainer",
    "Holding",
    "InheritedMetric",
    "Progress",
    "TeacherVectors",
    "TimeBudget",
    "TokenizerStorage",
    "TokenizerTraining",
    "ValidationInterval",
]
