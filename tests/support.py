"""Helpers that tests share. Those that need the training extra import it when called."""

import copy
import functools
import json
import math
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import Future
from pathlib import Path
from unittest import mock

from hierparse.experiments.training import own_logging
from hierparse.inference.model_file import open_model
from hierparse.tokenization.splitting import split_passages
from hierparse.treebank.conll import parse_conll, read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "training_config"
TRAIN, DEV = ROOT / "fixtures/train.conllu", ROOT / "fixtures/dev.conllu"
FRENCH = ROOT / "fixtures/everyday/french.conllu"
STORED = ROOT / "fixtures/stored"
LOOPBACK = "lo" if sys.platform == "linux" else "lo0"
FULL_WIDTH = math.inf
TINY = ROOT / "tests/tiny_default.jsonnet"

# Every config trains in a few steps with these on top.
QUICK = {"trainer.num_epochs": 1, "data_loader": {"batch_size": 10}}


def only_training():
    """Overrides that leave out all that the recipe and fine-tuning do besides training."""
    from hierparse.training.trainer import OPTIONS

    return {f"trainer.{option}": None for option in OPTIONS}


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


def edited(source, target, **columns):
    """A copy of a treebank with whole columns set to one value."""
    sentences = read_treebank(source)
    write_treebank(
        (s.with_columns({k: [v] * len(s) for k, v in columns.items()}) for s in sentences), target
    )
    return target


def split_by(tokenizer, passages):
    return split_passages(passages, lambda _, texts: _finished(tokenizer.tokenize(texts)))


def _finished(result):
    future = Future()
    future.set_result(result)
    return future


def load_config(config, overrides=None, **variables):
    from allennlp.common.params import Params, with_overrides

    variables = {"TRAIN_PATH": TRAIN, "DEV_PATH": DEV, **variables}
    ext_vars = {name: str(value) for name, value in variables.items()}
    evaluated = json.loads(_evaluate(str(CONFIGS / config), **ext_vars))
    return Params(with_overrides(evaluated, copy.deepcopy(overrides or {})))


@functools.cache
def _evaluate(path, **variables):
    import _jsonnet

    return _jsonnet.evaluate_file(path, ext_vars=variables)


def shrink(config, width=24):
    """A tokenizer that follows a parser gets one pass, and no layer is wider than `width`."""
    for part in config.values() if isinstance(config, dict) else config:
        if isinstance(part, dict | list):
            shrink(part, width)
    if isinstance(config, dict):
        if "num_epochs" in config and config.get("tokenizer"):
            config["tokenizer"]["data_loader"].setdefault("max_passes", 1)
        for size in config.keys() & {"hidden_dim", "arc_dim", "relation_dim"}:
            config[size] = min(config[size], width)


def train(config, folder, overrides=QUICK, recover=False, width=24, **variables):
    """`allennlp train` in this process, on a config that is shrunk. Returns the archive."""
    from allennlp.commands.train import train_model

    params = load_config(config, overrides, **variables)
    shrink(params.params, width)
    with own_logging():
        train_model(params, folder, recover=recover)
    return folder / "model.tar.gz"


def start_training(*arguments, **variables):
    """`train` in another process. One server imports the plugin for all of them."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["hierparse.plugin"])
    process = context.Process(target=_train_with_forked_workers, args=arguments, kwargs=variables)
    process.start()
    return process


def _train_with_forked_workers(*arguments, **variables):
    import torch.multiprocessing as workers

    os.environ["GLOO_SOCKET_IFNAME"] = LOOPBACK
    workers.spawn = functools.partial(workers.start_processes, start_method="fork")
    with mock.patch("allennlp.commands.train.import_plugins"):
        train(*arguments, **variables)


def metrics_of(archive):
    return json.loads((archive.parent / "metrics.json").read_text())


def record_of(model):
    with open_model(model) as opened:
        return opened.record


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
