from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from hierparse.inference.parser import Parser
from hierparse.treebank import files
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.formats import INPUT_FORMATS, read_sentences


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="*", help="files, globs or URLs (default: standard input)")
    add(
        "-m",
        "--model",
        action="append",
        required=True,
        help="a model.tar.gz; repeat it to run several in order, such as a tagger and a parser",
    )
    add("-o", "--output", metavar="OUT", default="-", help="CoNLL-U (default: standard output)")
    add(
        "--input-format",
        choices=INPUT_FORMATS,
        help="tokens is a tokenised sentence a line (default: conllu or text, by name and content)",
    )
    add("--language", default="en", help="spaCy's code for the language of raw text (default: en)")
    add("--cuda-device", type=int, help="-1 for the CPU (default: the first GPU, if any)")


def run(arguments: Namespace) -> None:
    # Expanded first, so that a mistyped name is reported before the slow loading.
    paths = [path for pattern in arguments.inputs or ["-"] for path in files.expand(pattern)]
    parser = Parser.load(*arguments.model, cuda_device=arguments.cuda_device)
    sentences = parser.annotate(read_sentences(paths, arguments.input_format, arguments.language))
    write_treebank(tqdm(sentences, unit=" sentences", disable=None, delay=2), arguments.output)
