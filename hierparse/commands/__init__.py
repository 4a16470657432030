"""The `hierparse` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from hierparse import __version__
from hierparse.errors import HierparseError
from hierparse.inference.plugins import import_plugins
from hierparse.treebank.streams import seldom_collecting

# Only the module that is asked for gets imported, so that light commands start at once.
SUBCOMMANDS = {
    "setup": "install torch and AllenNLP, which training needs, and all other extras",
    "configs": "write the training configs into a folder",
    "info": "say what a model predicts, what it was trained on and how well it does",
    "languages": "list the languages that the bundled models parse, with their scores",
    "parse": "tag and parse texts, tables of texts, tokenised sentences or CoNLL-U",
    "convert": "write CoNLL-U as lines of tokens, a table of words or a page of trees",
    "serve": "offer models over HTTP, in UDPipe's protocol and as JSON, with a page to try",
    "select": "choose the sentences that a parser is least sure of, to annotate next",
    "calibrate": "fit a finished parser's confidence to held-out sentences",
    "export": "write a model as a file that runs without torch and AllenNLP",
    "distill": "turn raw text into a small, fast model, which an accurate one teaches",
    "evaluate": "score a model or a prediction against the gold annotation",
    "report": "explain and compare predictions, as a page or as JSON",
    "check": "find a treebank's faults before training on it",
    "review": "list the gold tags, heads and relations that a model disbelieves most",
    "correlate": "relate a system's gains to the attributes of several treebanks",
    "tsne": "plot unknown words under an embedder or a vector file",
    "learning-curve": "train and score configs on growing parts of a treebank",
    "jackknife": "tag a treebank with taggers that have not seen it, to train a parser on",
    "experiment": "train systems on treebanks with several seeds, and compare them in one report",
}
# These import `--include-package` only once a model proves to be an archive.
_OPEN_EITHER_KIND = {"parse", "serve", "select", "calibrate", "evaluate", "review", "distill"}
_OPEN_ARCHIVES = {"export", "tsne", "learning-curve", "jackknife", "experiment"}


def add_command_arguments(name: str, parser: argparse.ArgumentParser) -> None:
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    if name in _OPEN_EITHER_KIND | _OPEN_ARCHIVES:
        help_text = "a package that registers components of your own; may be repeated"
        parser.add_argument("--include-package", action="append", metavar="NAME", help=help_text)


@seldom_collecting()
def main(argv: Sequence[str] | None = None) -> int:
    is_the_program = argv is None
    argv = sys.argv[1:] if argv is None else argv
    if sys.stderr is None:  # it is closed, and `print` would put messages among the results
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    try:
        arguments = _parse_arguments(argv)
        if argv[0] in _OPEN_ARCHIVES and arguments.include_package:
            import_plugins(arguments.include_package)
        return arguments.run(arguments) or 0
    except HierparseError as error:
        print(f"hierparse: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if sys.stdout and (isinstance(error, BrokenPipeError) or error.filename == "<stdout>"):
            # Python would complain again when it flushes.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141  # the reader has left, as `head` does
        cause = (
            f"{error.filename}: {error.strerror}" if error.filename and error.strerror else error
        )
        print(f"hierparse: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        if is_the_program:
            os._exit(130)  # files are closed by now, and Python would wait for busy threads
        return 130
    finally:
        if is_the_program:
            gc.freeze()  # or Python would walk through every model once more as it exits


def _parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="hierparse", description="Dependency parsing.")
    parser.add_argument("--version", action="version", version=f"hierparse {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            add_command_arguments(name, subparser)
    return parser.parse_args(argv)
