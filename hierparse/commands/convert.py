from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import cast

from hierparse import files
from hierparse.annotation.enhanced import with_enhanced_graph
from hierparse.commands._arguments import add_encoding_argument
from hierparse.commands._output import add_output_arguments
from hierparse.errors import HierparseError
from hierparse.files.inputs import find_inputs
from hierparse.languages.catalogue import detector
from hierparse.languages.choice import LanguageChoice
from hierparse.languages.names import require_language
from hierparse.reading.formats import Reading
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence
from hierparse.writing.outputs import output_format_of, write_sentences


def add_arguments(parser: ArgumentParser) -> None:
    help_text = "CoNLL-U files, folders, globs or URLs (default: standard input)"
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=help_text)
    add_encoding_argument(parser)
    add_output_arguments(parser, parser)
    help_text = "fill DEPS with the enhanced dependencies of the trees"
    parser.add_argument("--enhanced", action="store_true", help=help_text)
    help_text = "the trees' language, for --enhanced (default: from `# language`, or detected)"
    parser.add_argument("--language", help=help_text)


def run(arguments: Namespace) -> None:
    output_format = output_format_of(arguments.output, arguments.output_format)
    inputs = find_inputs(arguments.inputs or [files.STANDARD_STREAM])
    files.refuse_overwriting(arguments.output, [path for path, _ in inputs])
    if arguments.language and not arguments.enhanced:
        raise HierparseError("--language is for --enhanced")
    named = require_language(arguments.language) if arguments.language else ANY_LANGUAGE
    choice = LanguageChoice(named, _detected if arguments.enhanced and not named else None)
    reading = Reading("conllu", choice=choice, encoding=arguments.encoding)
    reading.check(inputs)
    sentences = cast(Iterator[Sentence], reading.read_files(inputs))
    if arguments.enhanced:
        sentences = (
            with_enhanced_graph(s, named or s.comment("language") or s.language) for s in sentences
        )
    write_sentences(sentences, arguments.output, output_format)


def _detected(sample: str) -> str:
    return detector().detect(sample) or ANY_LANGUAGE
