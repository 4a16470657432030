"""Limits what a config can do when it comes from a model file, and not from the user.

The limits hold where AllenNLP resolves a type, reads weights and loads a transformer. A look at
the config could not find those places, since any string in it may turn out to be a type.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import cached_path
import torch
from allennlp.common import Params, Registrable, cached_transformers, plugins
from allennlp.common.checks import ConfigurationError
from allennlp.nn import Activation
from transformers import dynamic_module_utils

from hierparse.data.tensor_files import read_tensors
from hierparse.errors import HierparseError

_TRUSTED_PACKAGES = ("hierparse", "allennlp", "allennlp_models")
# Arguments for Hugging Face that would choose where it writes or connects.
_ABOUT_THE_MACHINE = ("cache_dir", "offload_folder", "proxies")

is_guarding = ContextVar("is_guarding", default=False)


@contextmanager
def guarded() -> Iterator[None]:
    """Turns the guard on for this thread alone, until the block ends."""
    _add_checks()
    token = is_guarding.set(True)
    try:
        yield
    finally:
        is_guarding.reset(token)


@functools.cache
def _add_checks() -> None:
    resolve = _checked(Registrable.resolve_class_name.__func__, _resolve_known_class)
    Registrable.resolve_class_name = classmethod(resolve)
    Params.pop_choice = _checked(Params.pop_choice, _choose_known_name)
    torch.load = _checked(torch.load, lambda _, path, *__, **___: read_tensors(path))
    cached_path.cached_path = _checked(cached_path.cached_path, _find_without_unpacking)
    remote = dynamic_module_utils
    remote.get_cached_module_file = _checked(remote.get_cached_module_file, _refuse_remote_code)
    for name in ("get", "get_tokenizer"):
        load = getattr(cached_transformers, name)
        setattr(cached_transformers, name, _checked(load, _load_without_remote_code))


def _checked(original: Callable[..., Any], check: Callable[..., Any]) -> Any:
    @functools.wraps(original)
    def function(*args: Any, **kwargs: Any) -> Any:
        if is_guarding.get():
            return check(original, *args, **kwargs)
        return original(*args, **kwargs)

    return function


def _choose_known_name(pop_choice: Any, params: Params, key: str, *args: Any, **kwargs: Any) -> Any:
    """AllenNLP's message would list every name that it knows."""
    name = params.get(key, None)
    try:
        return pop_choice(params, key, *args, **kwargs)
    except ConfigurationError as error:
        if key != "type" or name is None:
            raise
        raise _unknown_component(name, "registered") from error


def _resolve_known_class(resolve: Any, base: type, name: str) -> Any:
    """A dotted type imports no stranger, and must be the kind of component that is asked for."""
    module = name.rpartition(".")[0]
    if not module or name in Registrable._registry[base]:
        return resolve(base, name)
    if module not in sys.modules and not _is_trusted(module):
        raise _unknown_component(name, "imported")
    found, constructor = resolve(base, name)
    # AllenNLP's activations are torch's own classes.
    is_activation = base is Activation and inspect.getmodule(found) is torch.nn.modules.activation
    if not isinstance(found, type) or not (issubclass(found, base) or is_activation):
        raise HierparseError(f"it gives {name!r} as a {base.__name__}, which that is not")
    return found, constructor


def _is_trusted(module: str) -> bool:
    packages = [*_TRUSTED_PACKAGES, *plugins.discover_plugins()]
    is_program = module.endswith("__main__")
    return not is_program and f"{module}.".startswith(tuple(f"{name}." for name in packages))


def _load_without_remote_code(load: Any, *args: Any, **kwargs: Any) -> Any:
    """Left unset, `trust_remote_code` would take its answer from standard input."""
    if kwargs.get("trust_remote_code"):
        _refuse_remote_code()
    kept = {name: value for name, value in kwargs.items() if name not in _ABOUT_THE_MACHINE}
    return load(*args, **kept | {"trust_remote_code": False})


def _refuse_remote_code(*_: Any, **__: Any) -> None:
    raise HierparseError("it asks to run the code that comes with a transformer")


def _find_without_unpacking(find: Any, *args: Any, **kwargs: Any) -> Any:
    """cached-path would unpack into its cache, and its links can lead out of that."""
    return find(*args, **kwargs | {"extract_archive": False})


def _unknown_component(name: str, state: str) -> HierparseError:
    return HierparseError(
        f"it needs the component {name!r}, which is not {state}; "
        "name its package, if you trust that, with --include-package or in .allennlp_plugins"
    )
