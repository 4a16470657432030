"""Patches AllenNLP 2.10.1 for current libraries, in memory. Each says what breaks without it."""

import functools
import inspect
import io
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from allennlp.commands import predict
from allennlp.common import cached_transformers
from allennlp.training import gradient_descent_trainer
from allennlp.training.checkpointer import Checkpointer
from allennlp.training.moving_average import MovingAverage

from hierparse import files
from hierparse.patches import archives, console, empty_data, recovery


@functools.cache
def apply() -> None:
    archives.verify_archives()  # first, since it may refuse the archive being loaded
    _accept_verbose_in_plateau_scheduler()
    _drop_special_tokens_argument()
    _keep_averaging_after_recovery()
    _recover_from_whole_checkpoints()
    recovery.recover_exactly()
    console.keep_log_off_console()
    empty_data.refuse_empty_data()
    _predict_in_utf8()
    _keep_predict_off_its_input()


def add_default_callbacks(*callbacks: type) -> None:
    """A trainer puts these after a config's own callbacks, unless those include them."""
    gradient_descent_trainer.DEFAULT_CALLBACKS += callbacks


def _accept_verbose_in_plateau_scheduler() -> None:
    """`reduce_on_plateau` passes `verbose`, which torch has removed."""
    scheduler: Any = torch.optim.lr_scheduler.ReduceLROnPlateau
    construct = scheduler.__init__
    if "verbose" in inspect.signature(construct).parameters:
        return

    @functools.wraps(construct)
    def construct_quietly(self: Any, *args: Any, verbose: bool = False, **kwargs: Any) -> None:
        construct(self, *args, **kwargs)

    scheduler.__init__ = construct_quietly


def _drop_special_tokens_argument() -> None:
    """Tokenizers refuse `add_special_tokens` when built; AllenNLP passes it per call too."""
    if tuple(map(int, transformers.__version__.split(".")[:2])) < (4, 21):
        return
    get_tokenizer = cached_transformers.get_tokenizer

    @functools.wraps(get_tokenizer)
    def get_plain_tokenizer(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        return get_tokenizer(model_name, **kwargs)

    cached_transformers.get_tokenizer = get_plain_tokenizer


def _keep_averaging_after_recovery() -> None:
    """A recovered moving average would follow the checkpoint's dead copies of the weights."""

    def load_state_dict(self: Any, state_dict: dict[str, Any]) -> None:
        for name, shadow in self._shadows.items():
            shadow.copy_(state_dict["shadows"][name])

    def state_dict(self: Any) -> dict[str, Any]:
        return {"shadows": self._shadows}

    MovingAverage.load_state_dict = load_state_dict
    MovingAverage.state_dict = state_dict


def _recover_from_whole_checkpoints() -> None:
    """A run killed while saving leaves a cut-off checkpoint, and `--recover` would choose it."""
    load_checkpoint = Checkpointer.load_checkpoint

    @functools.wraps(load_checkpoint)
    def load_whole_checkpoint(self: Any) -> Any:
        for point in self._find_all_checkpoints():
            paths = self._model_state_path(*point), self._training_state_path(*point)
            # torch writes a zip file, whose index comes last.
            if not all(map(zipfile.is_zipfile, paths)):
                for path in paths:
                    Path(path).unlink(missing_ok=True)
        return load_checkpoint(self)

    Checkpointer.load_checkpoint = load_whole_checkpoint


def _keep_predict_off_its_input() -> None:
    """`allennlp predict` empties its output file before it reads its input, be they the same."""
    construct = predict._PredictManager.__init__

    @functools.wraps(construct)
    def construct_safely(
        self: Any,
        predictor: Any,
        input_file: str,
        output_file: str | None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if output_file is not None and Path(input_file).exists():
            files.refuse_overwriting(output_file, [input_file])
        construct(self, predictor, input_file, output_file, *args, **kwargs)

    predict._PredictManager.__init__ = construct_safely


def _predict_in_utf8() -> None:
    """`allennlp predict` reads and writes in the locale's encoding, and names no bad line."""

    def open_utf8(path: str, mode: str) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        return open(path, mode, encoding="utf-8", newline="\n")

    read_json = predict._PredictManager._get_json_data

    def read_numbered_json(self: Any) -> Iterator[Any]:
        if not hasattr(self._predictor, "load_numbered_line"):
            yield from read_json(self)
            return
        source = files.source_name(self._input_file)
        for number, line in files.read_lines(self._input_file):
            if line.strip():
                yield self._predictor.load_numbered_line(line, source, number)

    predict.open = open_utf8
    predict._PredictManager._get_json_data = read_numbered_json
