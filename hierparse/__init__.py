"""Dependency parsing for AllenNLP. Importing this loads neither torch nor AllenNLP."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser

__version__ = "0.3.0"
__all__ = ["Parser", "__version__"]

if sys.modules.get("allennlp"):
    importlib.import_module("hierparse.plugin")


def __getattr__(name: str) -> Any:
    if name == "Parser":
        return importlib.import_module("hierparse.inference.parser").Parser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
