"""Dependency parsing for AllenNLP. Importing this loads neither torch nor AllenNLP."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hierparse.distillation.job import distill
    from hierparse.inference.parsed_sentence import draw
    from hierparse.inference.parser import Parser
    from hierparse.writing.word_table import to_frame

__version__ = "0.3.0"
__all__ = ["Parser", "__version__", "distill", "draw", "to_frame"]

_HOMES = {
    "Parser": "inference.parser",
    "distill": "distillation.job",
    "draw": "inference.parsed_sentence",
    "to_frame": "writing.word_table",
}

if sys.modules.get("allennlp"):
    importlib.import_module("hierparse.plugin")


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"hierparse.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
