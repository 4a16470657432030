"""What AllenNLP's trainer is given besides the model: schedulers and callbacks."""

from hierparse.training.calibration_callback import CalibrationCallback
from hierparse.training.description import Description
from hierparse.training.exponential_decay import ExponentialDecay
from hierparse.training.inherited_metric import InheritedMetric
from hierparse.training.progress import Progress
from hierparse.training.tokenizer_storage import TokenizerStorage
from hierparse.training.tokenizer_training import TokenizerTraining
from hierparse.training.validation_interval import ValidationInterval

__all__ = [
    "CalibrationCallback",
    "Description",
    "ExponentialDecay",
    "InheritedMetric",
    "Progress",
    "TokenizerStorage",
    "TokenizerTraining",
    "ValidationInterval",
]
