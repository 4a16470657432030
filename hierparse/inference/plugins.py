"""Imports the packages that register a user's own readers, embedders and models."""

import importlib
import logging
from collections.abc import Sequence

from hierparse.errors import HierparseError


def import_plugins(packages: Sequence[str] = ()) -> None:
    """hierparse's own, those of `.allennlp_plugins` here and in the home folder, and `packages`.

    AllenNLP's own function would also import all of allennlp-models, which takes seconds.
    """
    importlib.import_module("hierparse.plugin")
    from allennlp.common import plugins
    from allennlp.common.util import import_module_and_submodules, push_python_path

    with push_python_path("."):
        for name in plugins.discover_plugins():
            try:
                importlib.import_module(name)
            except ImportError as error:  # as in AllenNLP, since this model may not need it
                logging.getLogger("hierparse").warning(f"The plugin {name} is left out: {error}")
        for name in packages:
            try:
                import_module_and_submodules(name)
            except ImportError as error:
                raise HierparseError(f"cannot import the package {name}: {error}") from error
