"""public_names.txt pins what the docs show, and what stored models name or depend on.

python -m tests.test_public_names    # adds new names, and cannot remove one
"""

import argparse
import dataclasses
import importlib
import inspect
from pathlib import Path

from allennlp.common import Registrable

from hierparse import plugin
from hierparse.annotation.bilm_lexicon import BilmLexicon
from hierparse.annotation.codecs import KINDS
from hierparse.annotation.codecs.labels import RelationSet
from hierparse.annotation.featuriser import ElmoInput, TableInput, TransformerInput
from hierparse.annotation.network_scores import Temperatures
from hierparse.annotation.options import Options
from hierparse.commands import SUBCOMMANDS
from hierparse.encoder.weights import Borrowed
from hierparse.errors import HierparseError, InputError
from hierparse.record import Record
from hierparse.token_embedders.bilm.architecture import Architecture
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.training.trainer import OPTIONS
from tests.support import CONFIGS

PINNED = Path(__file__).with_name("public_names.txt")

# What the docs show, besides the registered classes.
DOCUMENTED = """
    :Parser.load :Parser.parse :Parser.parse_text :Parser.parse_texts :Parser.read :Parser.annotate
    :draw :to_frame
    .annotation.annotator:Annotator .data.spelling_indexer:read_spellings .errors:InputError
    .evaluation.analysis:analyse .evaluation.checks:check .evaluation.correlation:correlate
    .evaluation.scores:evaluate .evaluation.word_map:map_unknown_words
    .experiments.learning_curve:learning_curves .experiments.study.report:run_study
    .inference.archives:export_archive
    .inference.cluster:open_cluster .inference.corpus:parse_corpus
    .models:Analysis .models:SentenceModel .models:TaggingLayer .models:TaggingLayer.encode
    .models:TaggingLayer.loss .modules.bilstm_encoder:BiLstmEncoder .modules.padding:length_mask
    .token_embedders.archived_settings:recall .token_embedders.archived_settings:remember
    .treebank.conll:read_treebank .treebank.conll:write_treebank
""".split()
EXPORTING_PACKAGES = ["data", "models", "predictors", "token_embedders", "training"]
DOCUMENTED_LIBRARIES = [
    "base",
    "inputs",
    "steps",
    "study",
    "raw_text_study",
    "swapping",
    "wang_chang",
]
# A record or a stored config holds the arguments of these.
IN_STORED_MODELS = [
    Record,
    *KINDS.values(),
    RelationSet,
    Temperatures,
    TableInput,
    ElmoInput,
    Inventory,
]
IN_STORED_MODELS += [Architecture, BilmLexicon, TransformerInput, Borrowed]


def find(path):
    module, _, names = path.partition(":")
    found = importlib.import_module(f"hierparse{module}")
    for name in names.split("."):
        found = getattr(found, name)
    return found


def describe_default(value):
    if repr(value) == "<factory>":  # a dataclass makes a new list or dictionary
        return "(empty)"
    is_plain = value is None or isinstance(value, bool | int | float | str | tuple | list)
    return repr(value) if is_plain else getattr(value, "__name__", type(value).__name__)


def arguments(name, function):
    """A line for each argument, so that adding an optional one at the end changes no line."""
    function = function.__init__ if inspect.isclass(function) else function
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = []
    for position, parameter in enumerate(parameters):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name} takes {str(parameter).partition(':')[0]}"
        elif parameter.default is parameter.empty:
            required.append(parameter.name)
        else:
            yield f"{name} takes {position}: {parameter.name}={describe_default(parameter.default)}"
    yield f"{name} requires ({', '.join(required)})"


def flags(command):
    parser = argparse.ArgumentParser()
    find(f".commands.{command.replace('-', '_')}:add_arguments")(parser)
    for flag, action in parser._option_string_actions.items():
        if flag not in ("-h", "--help"):
            yield f"hierparse {command} {flag}={describe_default(action.default)}"
            yield from (f"hierparse {command} {flag} {choice}" for choice in action.choices or ())


def public_names():
    for registry in Registrable._registry.values():
        for name, (cls, constructor) in registry.items():
            if cls.__module__.startswith("hierparse."):
                assert getattr(plugin, cls.__name__) is cls
                yield f"{name} = hierparse.plugin:{cls.__name__}"
                if cls is plugin.HierparseTrainer:  # its other arguments are AllenNLP's
                    yield from (f"{name} takes {option}" for option in [*OPTIONS, "description"])
                else:
                    yield from arguments(name, getattr(cls, constructor or "__init__"))
                package = cls.__module__.split(".")[1]
                if package in EXPORTING_PACKAGES:
                    assert find(f".{package}:{cls.__name__}") is cls
    for command in SUBCOMMANDS:
        yield from flags(command)
    for path in DOCUMENTED:
        yield from arguments(f"hierparse{path}", find(path))
    yield from (f"option {field.name}={field.default}" for field in dataclasses.fields(Options))
    for cls in IN_STORED_MODELS:
        yield from arguments(f"stored {cls.__name__}", cls)
    libraries = [CONFIGS / f"lib/{name}.libsonnet" for name in DOCUMENTED_LIBRARIES]
    for path in [*CONFIGS.rglob("*.jsonnet"), *filter(Path.exists, libraries)]:
        yield f"config {path.relative_to(CONFIGS)}"


def pin_new_names(path):
    names = {*path.read_text().splitlines(), *public_names()}
    path.write_text("".join(f"{name}\n" for name in sorted(names)))


def test_every_pinned_name_and_default_is_kept():
    assert sorted(set(PINNED.read_text().splitlines()) - set(public_names())) == []


def test_every_new_name_is_pinned():
    assert sorted(set(public_names()) - set(PINNED.read_text().splitlines())) == []


def test_an_input_error_says_where_and_why():
    error = InputError(Path("a.conllu"), 3, "bad")
    assert isinstance(error, HierparseError) and isinstance(error, ValueError)
    assert (error.source, error.line, error.cause) == ("a.conllu", 3, "bad")
    assert str(error) == "a.conllu:3: bad"


if __name__ == "__main__":
    pin_new_names(PINNED)
