"""AllenNLP's calls that current libraries no longer accept."""

import inspect
from typing import Any

import torch
import transformers
from allennlp.common import cached_transformers
from allennlp.training import optimizers

from hierparse.training.patches.wrapping import wrapping


def accept_current_libraries() -> None:
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau
    if "verbose" not in inspect.signature(scheduler).parameters:
        wrapping(scheduler, "__init__", _without_verbose)
    wrapping(optimizers, "make_parameter_groups", _fused_where_possible)
    if _release(transformers) >= (4, 21):
        wrapping(cached_transformers, "get_tokenizer", _without_special_tokens)


def _release(package: Any) -> tuple[int, ...]:
    return tuple(map(int, package.__version__.split(".")[:2]))


def _fused_where_possible(make_groups: Any, *args: Any, **kwargs: Any) -> Any:
    """Our configs ask for the fused kernel, which before torch 2.4 crashes on a CPU."""
    groups = make_groups(*args, **kwargs)
    for group in groups if _release(torch) < (2, 4) else ():
        if isinstance(group, dict) and not all(weights.is_cuda for weights in group["params"]):
            group.pop("fused", None)
    return groups


def _without_verbose(construct: Any, *args: Any, verbose: bool = False, **kwargs: Any) -> None:
    """`reduce_on_plateau` passes `verbose`, which torch has removed."""
    construct(*args, **kwargs)


def _without_special_tokens(get_tokenizer: Any, model_name: str, **kwargs: Any) -> Any:
    """Tokenizers refuse `add_special_tokens` when built; AllenNLP passes it per call too."""
    kwargs.pop("add_special_tokens", None)
    return get_tokenizer(model_name, **kwargs)
