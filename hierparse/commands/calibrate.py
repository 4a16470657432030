import sys
from argparse import ArgumentParser, Namespace

from hierparse.inference.recalibration import calibrate


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("dev", metavar="DEV", help="annotated sentences that the model was not trained on")
    add("-m", "--model", help="an archive or an export (default: the bundled English model)")
    add(
        "-o",
        "--output",
        metavar="MODEL",
        required=True,
        help="the file to write, which may be the model itself",
    )


def run(arguments: Namespace) -> None:
    found = calibrate(arguments.model, arguments.dev, arguments.output)
    note = f"temperatures of {found.arcs:g} for arcs and {found.relations:g} for relations"
    print(f"Wrote {arguments.output}, with {note}.", file=sys.stderr)
