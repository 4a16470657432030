"""Helpers that tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from hierparse.treebank.conll import parse_conll
from hierparse.treebank.sentence import Sentence

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "training_config"
TRAIN, DEV = ROOT / "fixtures/train.conllu", ROOT / "fixtures/dev.conllu"
TINY = ROOT / "tests/tiny_default.jsonnet"

# Every config trains in a few steps with these on top.
QUICK = {"trainer.num_epochs": 1, "data_loader": {"batch_size": 10}}


def conllu(*rows):
    """CoNLL-U text from rows such as "1 Dogs _ NOUN _ _ 2 nsubj"; missing columns are `_`."""
    lines = []
    for row in rows:
        columns = row.split(" ")
        is_token = row and not row.startswith("#")
        lines.append("\t".join(columns + ["_"] * (10 - len(columns))) if is_token else row)
    return "\n".join(lines) + "\n\n"


def read(text):
    return list(parse_conll(enumerate(text.split("\n"), 1), "text"))


def sentence(words, **columns):
    """A sentence from space-separated words and columns."""
    return Sentence.from_words(words.split(), {k: v.split() for k, v in columns.items()})


def load_config(config, overrides=None, **variables):
    from allennlp.common import Params

    variables = {"TRAIN_PATH": TRAIN, "DEV_PATH": DEV, **variables}
    ext_vars = {name: str(value) for name, value in variables.items()}
    return Params.from_file(CONFIGS / config, json.dumps(overrides or {}), ext_vars)


def train(config, folder, overrides=QUICK, recover=False, **variables):
    """`allennlp train` in this process. Returns the archive."""
    from allennlp.commands.train import train_model

    from hierparse.experiments.training import own_logging

    with own_logging():
        train_model(load_config(config, overrides, **variables), folder, recover=recover)
    return folder / "model.tar.gz"


def metrics_of(archive):
    return json.loads((archive.parent / "metrics.json").read_text())


def allennlp(*arguments):
    """The `allennlp` command in this process, without its slow search for plugins."""
    from allennlp import commands

    argv = ["allennlp", *map(str, arguments)]
    with mock.patch.object(sys, "argv", argv), mock.patch.object(commands, "import_plugins"):
        commands.main()


def run(program, *arguments, environment=(), check=True, **options):
    """A real command from this environment."""
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    variables = os.environ | {name: str(value) for name, value in dict(environment).items()}
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=variables, **options
    )
    assert result.returncode == 0 or not check, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def assert_valid(path):
    run("udvalidate", "--lang", "ud", "--level", "2", path)
