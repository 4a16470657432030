"""AllenNLP's calls that current libraries no longer accept."""

import inspect
from typing import Any

import torch
import transformers
from allennlp.common import cached_transformers

from hierparse.training.patches.wrapping import wrapping


def accept_current_libraries() -> None:
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau
    if "verbose" not in inspect.signature(scheduler).parameters:
        wrapping(scheduler, "__init__", _without_verbose)
    if tuple(map(int, transformers.__version__.split(".")[:2])) >= (4, 21):
        wrapping(cached_transformers, "get_tokenizer", _without_special_tokens)


def _without_verbose(construct: Any, *args: Any, verbose: bool = False, **kwargs: Any) -> None:
    """`reduce_on_plateau` passes `verbose`, which torch has removed."""
    construct(*args, **kwargs)


def _without_special_tokens(get_tokenizer: Any, model_name: str, **kwargs: Any) -> Any:
    """Tokenizers refuse `add_special_tokens` when built; AllenNLP passes it per call too."""
    kwargs.pop("add_special_tokens", None)
    return get_tokenizer(model_name, **kwargs)
