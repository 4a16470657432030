from argparse import ArgumentParser, Namespace

from hierparse.commands._output import print_json, print_text, table
from hierparse.evaluation.attributes import ATTRIBUTES, GAINS
from hierparse.evaluation.correlation import Trial, correlate
from hierparse.evaluation.report.plots import plot_correlations, require_plot_name, save_figure
from hierparse.treebank.conll import read_treebank


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--treebank",
        action="append",
        required=True,
        nargs=5,
        metavar=("NAME", "TRAIN", "GOLD", "BASELINE", "SYSTEM"),
        help="a treebank and two predictions of its GOLD; give at least three treebanks",
    )
    parser.add_argument(
        "-o", "--output", metavar="PLOT", help="the plot to write, as .svg, .png or .pdf"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with each point")


def run(arguments: Namespace) -> None:
    if arguments.output:
        require_plot_name(arguments.output)
    result = correlate(
        [
            Trial(name, *(list(read_treebank(p)) for p in paths))
            for name, *paths in arguments.treebank
        ]
    )
    if arguments.output:
        save_figure(plot_correlations(result), arguments.output)
    if arguments.json:
        print_json(result)
        return
    rows = [
        [
            ATTRIBUTES[name],
            *(r and "{pearson:.2f} / {spearman:.2f}".format(**r) for r in by_gain.values()),
        ]
        for name, by_gain in result["correlations"].items()
    ]
    print_text(table([["Pearson / Spearman", *GAINS.values()], *rows]))
