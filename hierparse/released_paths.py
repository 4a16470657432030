"""Keeps the import paths of earlier releases working after their contents have moved."""

import importlib
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each module that is gone, and the modules that now hold its names.
MOVED = {
    "exports.graph": ["modules.onnx_graph"],
    "annotation.words": ["features.ids", "features.given_tags"],
    "models.bilstm_encoder": ["modules.bilstm_encoder"],
    "models.tensors": ["models.encoders", "models.targets", "modules.losses", "modules.padding"],
    "models.exponential_decay": ["training.exponential_decay"],
    "models.validation_interval": ["training.validation_interval"],
    "predictors.calibration_callback": ["training.calibration_callback"],
    "treebank.english": ["tokenization.english"],
    "treebank.files": ["files"],
    "treebank.formats": ["tokenization.formats"],
    "treebank.plain_text": ["treebank.token_lines", "tokenization.plain_text"],
    "treebank.tokenizer": ["tokenization.rules", "tokenization.plain_text"],
    "treebank.vectors": ["vectors"],
}


class MovedModules(MetaPathFinder, Loader):
    """Builds a moved module when it is imported, so that nothing heavy is loaded before then."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        return ModuleSpec(name, self) if package == "hierparse" and path in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        for successor in MOVED[module.__name__.removeprefix("hierparse.")]:
            names = vars(importlib.import_module(f"hierparse.{successor}"))
            vars(module).update({n: value for n, value in names.items() if not n.startswith("_")})
