"""Programs and configs depend on the names in public_names.txt: add to it, and remove nothing.

python -m tests.test_public_names > tests/public_names.txt
"""

import argparse
import dataclasses
import importlib
import inspect
from pathlib import Path

from allennlp.common import Registrable

from hierparse import Parser, plugin
from hierparse.annotation.options import Options
from hierparse.commands import SUBCOMMANDS
from tests.support import CONFIGS

FUNCTIONS = """
    evaluation.analysis.analyse evaluation.checks.check evaluation.correlation.correlate
    evaluation.scores.evaluate evaluation.word_map.map_unknown_words experiments.jackknife.jackknife
    experiments.learning_curve.learning_curves inference.archives.export_archive
    inference.cluster.open_cluster inference.corpus.parse_corpus inference.recalibration.calibrate
    inference.selection.least_certain treebank.conll.read_treebank treebank.conll.write_treebank
""".split()


def signature(name, function):
    parameters = (p for p in inspect.signature(function).parameters if p != "self")
    return f"{name}({', '.join(parameters)})"


def public_names():
    for registry in Registrable._registry.values():
        for name, (cls, _) in registry.items():
            if cls.__module__.startswith("hierparse."):
                assert getattr(plugin, cls.__name__) is cls
                yield signature(f"{name} = plugin.{cls.__name__}", cls.__init__)
    for name in SUBCOMMANDS:
        parser = argparse.ArgumentParser()
        importlib.import_module(f"hierparse.commands.{name.replace('-', '_')}").add_arguments(
            parser
        )
        yield from (
            f"hierparse {name} {flag}" for flag in parser._option_string_actions if "-h" not in flag
        )
    for name in ("load", "parse", "parse_text", "annotate"):
        yield signature(f"Parser.{name}", getattr(Parser, name))
    for name in FUNCTIONS:
        module, _, function = name.rpartition(".")
        yield signature(name, getattr(importlib.import_module(f"hierparse.{module}"), function))
    yield from (f"option {field.name}" for field in dataclasses.fields(Options))
    yield from (f"config {path.relative_to(CONFIGS)}" for path in CONFIGS.rglob("*sonnet"))


def test_the_public_names_are_as_pinned():
    pinned = Path(__file__).with_name("public_names.txt").read_text().splitlines()
    assert sorted(public_names()) == pinned


if __name__ == "__main__":
    print("\n".join(sorted(public_names())))
