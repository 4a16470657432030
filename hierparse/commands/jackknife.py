from argparse import ArgumentParser, Namespace

from hierparse.experiments.jackknife import jackknife


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("config", metavar="CONFIG", help="a tagger's config, such as liu2019/tagger.jsonnet")
    add("--train", required=True, help="the training file")
    add("--dev", required=True, help="chooses each run's best epoch, and is tagged too")
    add("--test", help="a further file to tag")
    add(
        "-o",
        "--output",
        metavar="DIR",
        required=True,
        help="the folder for the results; run again with it to resume",
    )
    add("--folds", type=int, default=5, help="5 in Liu et al. (default), 10 in Wang and Chang")
    add(
        "--overrides",
        default="",
        metavar="JSON",
        help="changes to the config, as in `allennlp train`",
    )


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
