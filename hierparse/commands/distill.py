from argparse import ArgumentParser, Namespace
from pathlib import Path

from hierparse.commands._arguments import add_overrides_argument
from hierparse.commands._output import print_text
from hierparse.commands._parsing import add_reading_arguments, exit_status
from hierparse.distillation.job import DEFAULT_MINUTES, distill
from hierparse.languages.catalogue import MODEL_OF_ALL_LANGUAGES

_OPTIONS = (
    *("teacher", "treebank", "dev", "minutes", "config", "overrides", "work_dir"),
    *("input_format", "text_column", "encoding", "on_fault"),
)


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL", required=True, help="the export to write")
    add("--language", help="the text's language (default: the teacher's own)")
    add(
        "-m",
        "--teacher",
        metavar="MODEL",
        default=MODEL_OF_ALL_LANGUAGES,
        help="the parser that annotates the text (default: %(default)s)",
    )
    add("--treebank", metavar="FILE", help="CoNLL-U to train on beside the teacher's output")
    add("--dev", metavar="FILE", help="CoNLL-U to calibrate on (default: the teacher's output)")
    add(
        "--minutes",
        type=float,
        default=DEFAULT_MINUTES,
        help="the time for the whole job (default: %(default)g)",
    )
    add("--config", help="the student's recipe (default: distill.jsonnet)")
    add_overrides_argument(parser)
    add(
        "--work-dir",
        metavar="DIR",
        help="keeps the teacher's output and the archive (default: MODEL.work, until it is done)",
    )


def run(arguments: Namespace) -> int:
    options = {name: getattr(arguments, name) for name in _OPTIONS}
    inputs, output = arguments.inputs or ["-"], Path(arguments.output)
    packages = arguments.include_package or ()
    comparison = distill(inputs, output, arguments.language, packages=packages, **options)
    print_text(f"{comparison}\nWrote {output} ({output.stat().st_size / 1e6:.1f} MB).")
    return exit_status(arguments)
