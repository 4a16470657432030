import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hierparse.inference.archives import export_archive


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="ARCHIVE", help="the model.tar.gz of a tagger or a parser")
    add(
        "-o",
        "--output",
        metavar="MODEL",
        required=True,
        help="the file to write, such as hungarian.hierparse",
    )
    add(
        "--int8",
        action="store_true",
        help="compute in 8 bits, on the CPU, for a quarter of the size",
    )
    add("--language", help="the model's ISO 639 code, which brings a dictionary for lemmas")
    add("--licence", "--license", help="the model's licence, which `hierparse info` shows")
    add("--note", help="a note on the model, which `hierparse info` shows")


def run(arguments: Namespace) -> None:
    given = {name: getattr(arguments, name) for name in ("language", "licence", "note")}
    about = {name: value for name, value in given.items() if value is not None}
    export_archive(arguments.archive, arguments.output, arguments.int8, about)
    output = Path(arguments.output)
    size = f" ({output.stat().st_size / 1e6:.1f} MB)" if output.is_file() else ""
    print(f"Wrote {arguments.output}{size}.", file=sys.stderr)
