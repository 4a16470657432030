from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import cast

from hierparse import files
from hierparse.commands._output import add_output_arguments
from hierparse.files.inputs import find_inputs
from hierparse.reading.formats import Reading
from hierparse.treebank.sentence import Sentence
from hierparse.writing.outputs import output_format_of, write_sentences


def add_arguments(parser: ArgumentParser) -> None:
    help_text = "CoNLL-U files, folders, globs or URLs (default: standard input)"
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=help_text)
    parser.add_argument("--encoding", help="that of input that is not UTF-8, such as cp1252")
    add_output_arguments(parser, parser)


def run(arguments: Namespace) -> None:
    output_format = output_format_of(arguments.output, arguments.output_format)
    inputs = find_inputs(arguments.inputs or [files.STANDARD_STREAM])
    files.refuse_overwriting(arguments.output, [path for path, _ in inputs])
    reading = Reading("conllu", encoding=arguments.encoding)
    reading.check(inputs)
    sentences = cast(Iterator[Sentence], reading.read_files(inputs))
    write_sentences(sentences, arguments.output, output_format)
