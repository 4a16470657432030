"""Makes AllenNLP's commands careful with the files that they read and write."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from allennlp.commands import predict
from allennlp.common.util import is_global_primary
from allennlp.data.data_loaders import MultiProcessDataLoader

from hierparse import files
from hierparse.errors import InputError
from hierparse.training.patches.wrapping import wrapping


def refuse_empty_data() -> None:
    """Names an empty training or dev file, where AllenNLP would blame `min_count` or a metric.

    It is the loader that refuses, since a reader also serves `allennlp predict`.
    """
    wrapping(MultiProcessDataLoader, "iter_instances", _at_least_one)


def predict_carefully() -> None:
    wrapping(predict._PredictManager, "__init__", _keep_off_the_input)
    wrapping(predict._PredictManager, "run", _write_when_done)
    wrapping(predict._PredictManager, "_get_json_data", _read_numbered_json)


def _is_ours(component: object) -> bool:
    return any(kind.__module__.startswith("hierparse.") for kind in type(component).__mro__)


def _at_least_one(iter_instances: Any, loader: Any) -> Iterator[Any]:
    is_empty = True
    for instance in iter_instances(loader):
        is_empty = False
        yield instance
    # Other processes may be left without a share of a small file.
    if is_empty and _is_ours(loader.reader) and is_global_primary():
        raise InputError(loader.data_path, None, "the file has no sentences")


def _keep_off_the_input(
    construct: Any,
    manager: Any,
    predictor: Any,
    input_file: str,
    output_file: str | None,
    *args: Any,
    **kwargs: Any,
) -> None:
    """`allennlp predict` empties its output file before it reads its input, be they the same."""
    if output_file is not None and Path(input_file).exists():
        files.refuse_overwriting(output_file, [input_file])
    construct(manager, predictor, input_file, None, *args, **kwargs)
    manager.output_path = output_file


def _write_when_done(run: Any, manager: Any) -> None:
    """`allennlp predict` would write in the locale's encoding, and lose a file if it fails."""
    with ExitStack() as outputs:
        outputs.enter_context(files.open_output(files.STANDARD_STREAM))
        if manager.output_path is not None:
            stream = outputs.enter_context(files.open_output(manager.output_path))
            manager._output_file = SimpleNamespace(write=stream.write, close=stream.flush)
        run(manager)


def _read_numbered_json(read_json: Any, manager: Any) -> Iterator[Any]:
    """`allennlp predict` would name no bad line."""
    if not hasattr(manager._predictor, "load_numbered_line"):
        yield from read_json(manager)
        return
    source = files.source_name(manager._input_file)
    for number, line in files.read_lines(manager._input_file):
        if line.strip():
            yield manager._predictor.load_numbered_line(line, source, number)
