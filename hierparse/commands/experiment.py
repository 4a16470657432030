import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hierparse.commands._output import print_text
from hierparse.experiments.study.report import run_study
from hierparse.experiments.study.tables import as_markdown


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", metavar="STUDY", help="a jsonnet file, such as configs/studies/liu2019.jsonnet")
    help_text = "the folder for the jobs and the report; run again to resume"
    add("-s", "--serialization-dir", metavar="DIR", required=True, type=Path, help=help_text)
    where = parser.add_mutually_exclusive_group().add_argument
    help_text = "run this many jobs at once, which share the cores (default: 1)"
    where("--workers", type=int, default=1, metavar="N", help=help_text)
    help_text = "run the jobs on the workers of this Dask scheduler, which must share the files"
    where("--scheduler", metavar="ADDRESS", help=help_text)
    parser.epilog = "Prints the report, and writes it as DIR/report.html, .md, .tex and .json."


def run(arguments: Namespace) -> None:
    folder, packages = arguments.serialization_dir, arguments.include_package or ()
    report = run_study(arguments.study, folder, arguments.workers, arguments.scheduler, packages)
    print_text(as_markdown(report))
    print(f"The report is {folder / 'report.html'}.", file=sys.stderr)
