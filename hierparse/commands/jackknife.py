from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from hierparse.commands._arguments import add_overrides_argument
from hierparse.experiments.jackknife import jackknife


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("config", metavar="CONFIG", help="a tagger's config, such as liu2019/tagger.jsonnet")
    add("--train", required=True, help="the training file")
    add(
        "--dev",
        required=True,
        help="the dev file, which chooses each run's best epoch and is tagged too",
    )
    add("--test", help="a further file to tag")
    add(
        "--folds",
        type=int,
        default=5,
        help="the number of folds: 5 in Liu et al. (default), 10 in Wang and Chang",
    )
    add_series_arguments(parser)


def add_series_arguments(parser: ArgumentParser) -> None:
    """Adds the arguments of any command that trains a series of models."""
    add = parser.add_argument
    help_text = "the folder for the results; run again to resume"
    add("-o", "--output", metavar="DIR", required=True, type=_folder, help=help_text)
    add_overrides_argument(parser)


def _folder(name: str) -> Path:
    if name.lstrip().startswith("{"):  # `allennlp train` takes its overrides with -o
        raise ArgumentTypeError(
            "this names the output folder; changes to a config go in --overrides"
        )
    return Path(name)


def run(arguments: Namespace) -> None:
    paths = jackknife(
        arguments.config,
        arguments.train,
        arguments.dev,
        arguments.output,
        arguments.test,
        arguments.folds,
        arguments.overrides,
    )
    for name, path in paths.items():
        print(f"{name}\t{path}")
