"""Dependency parsing for AllenNLP. Importing this loads neither torch nor AllenNLP."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from hierparse.released_paths import MovedModules
from hierparse.version import __version__

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser

__all__ = ["Parser", "__version__"]

sys.meta_path.append(MovedModules())

if "allennlp" in sys.modules:
    importlib.import_module("hierparse.plugin")


def __getattr__(name: str) -> Any:
    if name == "Parser":
        return importlib.import_module("hierparse.inference.parser").Parser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
