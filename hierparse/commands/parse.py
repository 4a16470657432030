from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from hierparse.annotation.options import Options
from hierparse.commands._output import add_output_arguments
from hierparse.commands._parsing import (
    add_parsing_arguments,
    checked_inputs,
    exit_status,
    loaded,
    reading_options,
)
from hierparse.errors import HierparseError
from hierparse.inference.corpus import parse_corpus
from hierparse.treebank.sentence import Sentence
from hierparse.writing.outputs import output_format_of, write_sentences


def add_arguments(parser: ArgumentParser) -> None:
    add_parsing_arguments(parser)
    output = parser.add_mutually_exclusive_group()
    add_output_arguments(parser, output)
    help_text = "write a CoNLL-U file for each input into this folder; run again to resume"
    output.add_argument("--output-dir", metavar="DIR", help=help_text)
    add = parser.add_argument
    add("--confidence", action="store_true", help="write how likely each word is to be right")
    add(
        "--minimum-risk",
        action="store_true",
        help="choose the tree with the most right heads in expectation",
    )
    add("--k-best", type=int, metavar="K", help="write each sentence's K best trees")
    add("--enhanced", action="store_true", help="fill DEPS with enhanced dependencies")


def run(arguments: Namespace) -> int:
    patterns = checked_inputs(arguments)
    output_format = output_format_of(arguments.output, arguments.output_format)
    if arguments.output_dir and output_format != "conllu":
        raise HierparseError("--output-dir takes CoNLL-U; `hierparse convert` reads that folder")
    names = "confidence", "minimum_risk", "keep_annotation", "k_best", "enhanced"
    options = {name: getattr(arguments, name) for name in names}
    Options(**options)  # a bad combination is refused before the slow loading
    reading = reading_options(arguments)
    with loaded(arguments, as_text=output_format == "conllu") as (annotate, reader):
        if folder := arguments.output_dir:
            models = arguments.model
            parse_corpus(annotate, models, patterns, folder, reader=reader, **reading, **options)
        else:
            sentences: Iterable[Sentence] = reader.read(patterns, **reading)
            if output_format != "tokens":  # which shows no annotation
                sentences = annotate(sentences, arguments.on_fault, **options)
            write_sentences(sentences, arguments.output, output_format, keep_work=True)
    return exit_status(arguments)
