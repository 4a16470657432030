import itertools
from argparse import ArgumentParser, Namespace

from hierparse import files
from hierparse.commands._output import add_output_arguments
from hierparse.files.inputs import find_inputs
from hierparse.inference.outputs import output_format_of, write_sentences
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.documents import Document


def add_arguments(parser: ArgumentParser) -> None:
    help_text = "CoNLL-U files, folders, globs or URLs (default: standard input)"
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=help_text)
    add_output_arguments(parser, parser)


def run(arguments: Namespace) -> None:
    output_format = output_format_of(arguments.output, arguments.output_format)
    inputs = find_inputs(arguments.inputs or [files.STANDARD_STREAM])
    files.refuse_overwriting(arguments.output, [path for path, _ in inputs])
    sentences = itertools.chain.from_iterable(
        parse_conll(files.read_lines(path), files.source_name(path), whole=Document(name))
        for path, name in inputs
    )
    write_sentences(sentences, arguments.output, output_format)
