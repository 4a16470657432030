from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from hierparse.commands._output import print_json, print_text, table
from hierparse.errors import InputError
from hierparse.evaluation.attributes import ATTRIBUTES
from hierparse.evaluation.checks import check

# Notes of one kind that are listed for a file. Faults are always listed in full.
_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    help_text = "a treebank's splits; the one named train, or else the first, is the training file"
    parser.add_argument("files", metavar="FILE", nargs="+", help=help_text)
    parser.add_argument("--json", action="store_true", help="print JSON, with every note")
    parser.add_argument("--partial", action="store_true", help="allow _ for heads and relations")
    parser.epilog = "The exit status is 1 if there is a fault, whatever the notes say."


def run(arguments: Namespace) -> int:
    result = check(arguments.files, arguments.partial)
    if arguments.json:
        print_json(result)
    else:
        print_text("\n".join(_lines(result)))
    return 1 if result["faults"] else 0


def _lines(result: dict[str, Any]) -> Iterator[str]:
    for fault in result["faults"]:
        yield str(InputError(fault["file"], fault["line"], fault["cause"]))
    for path, summary in result["files"].items():
        yield from _notes(
            path, [note for note in result["notes"] if note["file"] == path], "{note}"
        )
        for column in dict.fromkeys(label["column"] for label in summary["new_labels"]):
            labels = [label for label in summary["new_labels"] if label["column"] == column]
            note = (
                f"the {column.upper()} {{label!r}} is not in the training file (words: {{count}})"
            )
            yield from _notes(path, labels, note)
        yield from _notes(
            path, summary["shared"], "the sentence is also at {other_file}:{other_line}"
        )
    keys = ("sentences", "words", "projective_ceiling")
    rows = [[path, *(summary[key] for key in keys)] for path, summary in result["files"].items()]
    yield "\n" + table([["", "sentences", "words", "best projective UAS"], *rows])
    if attributes := result["attributes"]:
        yield "\n" + table([[label, attributes[key]] for key, label in ATTRIBUTES.items()])
    yield f"\nFaults: {len(result['faults'])}"


def _notes(path: str, notes: list[dict[str, Any]], text: str) -> Iterator[str]:
    for note in notes[:_LISTED]:
        yield f"{path}:{note['line']}: note: {text.format(**note)}"
    if len(notes) > _LISTED:
        yield f"{path}: note: and {len(notes) - _LISTED} more like these; --json lists them"
