import json
from argparse import ArgumentParser, Namespace

from hierparse import files
from hierparse.commands._output import print_text, table
from hierparse.commands.jackknife import add_series_arguments
from hierparse.evaluation.report.plots import plot_learning_curves, save_figure
from hierparse.experiments.learning_curve import PAPER_PERCENTS, learning_curves


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("configs", metavar="CONFIG", nargs="+", help="the configs to train, each for one curve")
    add("--train", required=True, help="the training file")
    add("--dev", required=True, help="the dev file, which chooses each run's best epoch")
    add("--test", help="the file to score on (default: the dev file)")
    add(
        "--percents",
        nargs="+",
        type=float,
        default=PAPER_PERCENTS,
        help="the shares of the training sentences (default: %(default)s)",
    )
    add(
        "--full-models",
        nargs="+",
        default=[],
        metavar="MODEL",
        help="trained archives to use for 100 percent",
    )
    add("--seed", type=int, default=0, help="the seed that chooses the sentences of each share")
    add_series_arguments(parser)
    parser.epilog = "Writes DIR/curves.svg and DIR/curves.json."


def run(arguments: Namespace) -> None:
    curves = learning_curves(
        arguments.configs,
        arguments.train,
        arguments.dev,
        arguments.test or arguments.dev,
        arguments.output,
        arguments.percents,
        arguments.seed,
        arguments.overrides,
        arguments.full_models,
    )
    with files.open_output(arguments.output / "curves.json") as stream:
        json.dump(curves, stream, indent=2)
    save_figure(plot_learning_curves(curves), arguments.output / "curves.svg")
    rows = [
        [name, f"{point['percent']:g}", point["training_words"], point["UPOS"], point["LAS"]]
        for name, points in curves.items()
        for point in points
    ]
    print_text(table([["", "percent", "words", "UPOS", "LAS"], *rows]))
