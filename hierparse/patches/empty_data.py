"""Names an empty training or dev file, where AllenNLP would blame `min_count` or a metric."""

from collections.abc import Iterator
from typing import Any

from allennlp.common.util import is_global_primary
from allennlp.data.data_loaders import MultiProcessDataLoader

from hierparse.errors import InputError
from hierparse.patches.wrapping import wrapping


def refuse_empty_data() -> None:
    """In the loader, since a reader also serves `allennlp predict`, which takes an empty file."""
    wrapping(MultiProcessDataLoader, "iter_instances", _at_least_one)


def _at_least_one(iter_instances: Any, loader: Any) -> Iterator[Any]:
    is_empty = True
    for instance in iter_instances(loader):
        is_empty = False
        yield instance
    is_ours = any(c.__module__.startswith("hierparse.") for c in type(loader.reader).__mro__)
    # Other processes may be left without a share of a small file.
    if is_empty and is_ours and is_global_primary():
        raise InputError(loader.data_path, None, "the file has no sentences")
