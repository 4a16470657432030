"""Writes docs/components.md from docstrings, and docs/commands.md from the commands' arguments.

python -m scripts.write_reference
"""

import argparse
import dataclasses
import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from allennlp.common import Registrable
from allennlp.training import Trainer

from hierparse import plugin  # noqa: F401
from hierparse.annotation.options import Options
from hierparse.commands import SUBCOMMANDS, add_command_arguments
from hierparse.models.tagger import TaggingLayer
from hierparse.token_embedders.bilm.architecture import Architecture

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTICE = "`python -m scripts.write_reference` writes this page from the code."
KINDS = {
    "Model": "Models",
    "TokenEmbedder": "Embedders",
    "TokenIndexer": "Indexers",
    "Seq2SeqEncoder": "Encoders",
    "DatasetReader": "Readers",
    "Vocabulary": "Vocabularies",
    "DataLoader": "Loaders",
    "BatchSampler": "Samplers",
    "LearningRateScheduler": "Schedulers",
    "Trainer": "The trainer",
    "TrainerCallback": "Callbacks",
    "Predictor": "Predictors",
}
NESTED = (TaggingLayer, Architecture, Options)
# A config does not set these, unless a docstring describes them.
SUPPLIED = set(
    "self vocab serialization_dir reader data_path optimizer instances input_dim"
    " model dataset_reader frozen".split()
)
_DESCRIBED_OPTION = re.compile(r"(?m)^(\w+(?:, \w+)*): (.*(?:\n    .*)*)\n?")


def components_page() -> str:
    registered: dict[str, list[str]] = {heading: [] for heading in KINDS.values()}
    for base, registry in Registrable._registry.items():
        for name, (cls, constructor) in sorted(registry.items()):
            if cls.__module__.startswith("hierparse."):
                registered[KINDS[base.__name__]].append(_component(name, cls, constructor))
    registered["Nested settings"] = [_component(cls.__name__, cls) for cls in NESTED]
    sections = (f"## {heading}\n\n" + "\n\n".join(parts) for heading, parts in registered.items())
    introduction = "A heading is the `type` that a config names. " + NOTICE
    return "\n\n".join(["# Components", introduction, *sections]) + "\n"


def commands_page() -> str:
    return "\n\n".join(["# Commands", NOTICE, *map(_command, SUBCOMMANDS)]) + "\n"


def _component(name: str, cls: type, constructor: str | None = None) -> str:
    docstring = inspect.getdoc(cls) or ""
    meanings = {
        option: text
        for options, text in _DESCRIBED_OPTION.findall(docstring)
        for option in options.split(", ")
    }
    prose = _DESCRIBED_OPTION.sub("", docstring)
    rows = [
        (f"`{option}`", default, meanings[option])  # an option without a description is an error
        for option, default in (() if issubclass(cls, Trainer) else _defaults(cls, constructor))
        if option in meanings or option not in SUPPLIED
    ]
    source = f"[`{cls.__name__}`](../{cls.__module__.replace('.', '/')}.py)"
    table = _table(("Option", "Default", "Meaning"), rows)
    return "\n\n".join(filter(None, [f"### `{name}`", f"{source}: {prose.strip()}", table]))


def _defaults(cls: Any, constructor: str | None) -> Iterator[tuple[str, str]]:
    fields = {f.name: f for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    signature = inspect.signature(getattr(cls, constructor or "__init__"))
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if name in fields:
            yield name, _in_jsonnet(getattr(cls(), name))
        elif parameter.default is parameter.empty:
            yield name, "required"
        else:
            yield name, _in_jsonnet(parameter.default)


def _in_jsonnet(value: Any) -> str:
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return f"`{value!r}`" if isinstance(value, int | float | str | list) else ""


def _command(name: str) -> str:
    parser = argparse.ArgumentParser(add_help=False)
    add_command_arguments(name, parser)
    rows = [(f"`{_usage(action)}`", _help(action)) for action in parser._actions]
    summary = f"{SUBCOMMANDS[name][0].upper()}{SUBCOMMANDS[name][1:]}."
    parts = [f"## `hierparse {name}`", summary, _table(("Argument", "Meaning"), rows)]
    return "\n\n".join(filter(None, [*parts, parser.epilog]))


def _usage(action: argparse.Action) -> str:
    value = action.metavar or action.dest.upper()
    if action.choices:
        value = "|".join(action.choices)
    values = " ".join(value) if isinstance(value, tuple) else value
    shown = {0: "", "?": f"[{values}]", "*": f"[{values} ...]", "+": f"{values} ..."}
    return f"{', '.join(action.option_strings)} {shown.get(action.nargs, values)}".strip()


def _help(action: argparse.Action) -> str:
    if action.help is None:
        raise ValueError(f"the argument {action.dest} has no help")
    is_required_option = action.required and action.option_strings
    return action.help % {"default": action.default} + " (required)" * bool(is_required_option)


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    lines = [header, ["---"] * len(header), *cells] if cells else []
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


PAGES = {DOCS / "components.md": components_page, DOCS / "commands.md": commands_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        path.write_text(page(), encoding="utf-8")
