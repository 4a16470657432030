from argparse import ArgumentParser, Namespace

from hierparse.annotation.options import Options
from hierparse.commands._parsing import (
    add_parsing_arguments,
    exit_status,
    input_paths,
    loaded,
    reading_options,
)
from hierparse.inference.corpus import parse_corpus
from hierparse.treebank.conll import write_treebank


def add_arguments(parser: ArgumentParser) -> None:
    add_parsing_arguments(parser)
    output = parser.add_mutually_exclusive_group().add_argument
    output("-o", "--output", metavar="OUT", default="-", help="CoNLL-U (default: standard output)")
    output("--output-dir", metavar="DIR", help="a file for each input; run again with it to resume")
    add = parser.add_argument
    add("--confidence", action="store_true", help="write how likely each word is to be right")
    add("--minimum-risk", action="store_true", help="choose the tree with most heads likely right")
    add("--k-best", type=int, metavar="K", help="write each sentence's K best trees")


def run(arguments: Namespace) -> int:
    paths = input_paths(arguments)
    names = "confidence", "minimum_risk", "keep_annotation", "k_best"
    options = {name: getattr(arguments, name) for name in names}
    Options(**options)  # a bad combination is refused before the slow loading
    reading = reading_options(arguments)
    with loaded(arguments) as (annotate, reader):
        if folder := arguments.output_dir:
            # A glob says which folder the output mirrors, so it goes as it was given.
            patterns, models = arguments.inputs or paths, arguments.model
            parse_corpus(annotate, models, patterns, folder, reader=reader, **reading, **options)
        else:
            sentences = annotate(reader.read(paths, **reading), arguments.on_fault, **options)
            write_treebank(sentences, arguments.output)
    return exit_status(arguments)
