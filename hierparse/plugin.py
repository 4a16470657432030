"""Importing this registers every component. Configs name them as `hierparse.plugin.<Class>`."""

import warnings

from hierparse.errors import needing_extra

# AllenNLP is archived, so warnings about the calls it makes are nothing a user can act on.
for category in (DeprecationWarning, FutureWarning):
    warnings.filterwarnings("ignore", category=category, module="allennlp|fairscale|google")
    warnings.filterwarnings("ignore", r"`torch\.(cuda\.amp|jit\.script)", category)
warnings.filterwarnings("ignore", "pkg_resources is deprecated")

with needing_extra("train", "training or loading an archive"):
    import allennlp
    import onnx

from hierparse.data import *
from hierparse.models import *
from hierparse.modules.bilstm_encoder import BiLstmEncoder
from hierparse.predictors import *
from hierparse.token_embedders import *
from hierparse.training import *
from hierparse.training import patches

patches.apply()
allennlp.training.Trainer.default_implementation = "hierparse_trainer"
