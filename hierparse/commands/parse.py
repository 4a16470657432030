import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from tqdm import tqdm

from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.inference.corpus import parse_corpus
from hierparse.inference.parser import Parser
from hierparse.treebank import files
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.formats import INPUT_FORMATS, read_sentences
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.tokenizer import keeping_torch_out

if TYPE_CHECKING:
    from hierparse.inference.cluster import Cluster


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="*", help="files, globs or URLs (default: standard input)")
    add(
        "-m",
        "--model",
        action="append",
        default=[],
        help="an archive or an export (default: the bundled English model); "
        "repeat it to run several in order, such as a tagger and a parser",
    )
    output = parser.add_mutually_exclusive_group().add_argument
    output("-o", "--output", metavar="OUT", default="-", help="CoNLL-U (default: standard output)")
    output("--output-dir", metavar="DIR", help="a file for each input; run again with it to resume")
    add(
        "--input-format",
        choices=INPUT_FORMATS,
        help="tokens is a tokenised sentence a line (default: conllu or text, by name and content)",
    )
    add("--language", default="en", help="spaCy's code for the language of raw text (default: en)")
    add("--keep-going", action="store_true", help="log a bad sentence and pass it through unparsed")
    add("--cuda-device", type=int, help="-1 for the CPU (default: the first GPU, if any)")
    cluster = parser.add_mutually_exclusive_group().add_argument
    cluster("--workers", type=int, metavar="N", help="parse in this many local Dask processes")
    cluster("--scheduler", metavar="ADDRESS", help="parse on the workers of this Dask scheduler")


def run(arguments: Namespace) -> None:
    # Expanded first, so that a mistyped name is reported before the slow loading.
    paths = [path for pattern in arguments.inputs or ["-"] for path in files.expand(pattern)]
    if arguments.model:
        files.refuse_overwriting(arguments.output, arguments.model)
    reading = arguments.input_format, arguments.language, _log if arguments.keep_going else stop
    with _load(arguments) as parser, keeping_torch_out():

        def annotate(sentences: Iterable[Sentence], on_fault: FaultHandler) -> Iterable[Sentence]:
            return tqdm(
                parser.annotate(sentences, on_fault), unit=" sentences", disable=None, delay=2
            )

        if arguments.output_dir:
            parse_corpus(annotate, arguments.model, paths, arguments.output_dir, *reading)
        else:
            write_treebank(annotate(read_sentences(paths, *reading), reading[-1]), arguments.output)


def _load(arguments: Namespace) -> "AbstractContextManager[Parser | Cluster]":
    if arguments.workers is None and arguments.scheduler is None:
        return nullcontext(Parser.load(*arguments.model, cuda_device=arguments.cuda_device))
    if arguments.workers is not None and arguments.workers < 1:
        raise HierparseError(f"--workers must be positive, not {arguments.workers}")
    from hierparse.inference.cluster import open_cluster

    return open_cluster(
        arguments.model, arguments.scheduler, arguments.workers, arguments.cuda_device
    )


def _log(fault: InputError) -> None:
    tqdm.write(f"hierparse: {fault} (passed through)", sys.stderr)
