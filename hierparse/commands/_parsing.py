"""What the commands that parse have in common."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from hierparse import files
from hierparse.annotation.batching import cpu_cores
from hierparse.commands._arguments import add_device_argument, add_encoding_argument
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files.inputs import find_inputs
from hierparse.inference.corpus import Annotate
from hierparse.inference.parser import Parser
from hierparse.inference.reader import InputReader
from hierparse.inference.streaming import Item
from hierparse.languages.catalogue import MODELS, find_model
from hierparse.reading.file_kinds import INPUT_FORMATS
from hierparse.reading.formats import Reading
from hierparse.tokenization.choice import TOKENIZERS
from hierparse.treebank.documents import opens_document
from hierparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from hierparse.inference.cluster import Cluster

_OF_FILES = ("input_format", "text_column", "id_column", "encoding", "language_column")
_MOST_WORKERS = 16  # one process reads and writes for no more than these


def add_reading_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        metavar="INPUT",
        nargs="*",
        help="files, folders, globs or URLs (default: standard input)",
    )
    add(
        "--input-format",
        choices=INPUT_FORMATS,
        help="tokens is a tokenised sentence a line, and sentences an untokenised one "
        "(default: by the file's ending, or else conllu or text by its content)",
    )
    add("--text-column", metavar="NAME", help="the column of a table that holds each document")
    add_encoding_argument(parser)
    add(
        "--keep-going",
        dest="on_fault",
        action="store_const",
        const=PassingOver(),
        default=stop,
        help="log a bad sentence, row or file and go on, and end with the status 3",
    )


def add_parsing_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    add = parser.add_argument
    add(
        "-m",
        "--model",
        action="append",
        default=[],
        help=f"an archive, an export, or one of {', '.join(MODELS)} "
        "(default: the bundled model for the language); "
        "repeat it to run several in order, such as a tokenizer, a tagger and a parser",
    )
    add(
        "--id-column",
        metavar="NAME",
        help="the column with each document's id; other columns are metadata",
    )
    add("--language-column", metavar="NAME", help="the column that names each row's language")
    add(
        "--tokenizer",
        choices=TOKENIZERS,
        default="model",
        help="what splits raw text (default: the model's own tokenizer, or else spaCy's rules)",
    )
    add(
        "--language",
        help="the text's language: an ISO 639 code, an English name, `auto` to detect it for "
        "each document, or a list such as de,fr,en to detect among those "
        "(default: the model's own; without -m, English)",
    )
    add(
        "--lexicon",
        metavar="FILE",
        help="forms that stay one token: a form a line, "
        "optionally with a lemma and a UPOS after tabs or commas",
    )
    add("--offsets", action="store_true", help="write where each token stands in the input text")
    add("--keep-annotation", action="store_true", help="keep the annotation that the input has")
    add_device_argument(parser)
    cluster = parser.add_mutually_exclusive_group().add_argument
    cluster("--workers", type=int, metavar="N", help="use this many cores (default: all)")
    cluster("--scheduler", metavar="ADDRESS", help="parse on the workers of this Dask scheduler")


def checked_inputs(arguments: Namespace) -> list[str]:
    """Call this first, so that a mistyped name is reported before the slow loading."""
    patterns = arguments.inputs or [files.STANDARD_STREAM]
    inputs = find_inputs(patterns)
    paths = [path for path, _ in inputs]
    Reading(**{name: getattr(arguments, name) for name in (*_OF_FILES, "on_fault")}).check(inputs)
    if arguments.lexicon == files.STANDARD_STREAM and files.STANDARD_STREAM in paths:
        raise HierparseError("the lexicon and the input cannot both be standard input")
    others = [*map(find_model, arguments.model), *filter(None, [arguments.lexicon])]
    files.refuse_overwriting(arguments.output, [*paths, *others])
    return patterns


def reading_options(arguments: Namespace) -> dict[str, Any]:
    names = *_OF_FILES, "language", "on_fault", "offsets", "tokenizer"
    return {name: getattr(arguments, name) for name in names}


@contextmanager
def loaded(arguments: Namespace, as_text: bool = False) -> Iterator[tuple[Annotate, InputReader]]:
    """The models' `annotate`, with a progress bar, and the reader of their input."""
    with _load(arguments) as parser:

        def annotate(
            sentences: Iterable[Item], on_fault: FaultHandler, **options: Any
        ) -> Iterable[Sentence | Item]:
            annotated = parser.annotate(sentences, on_fault, as_text=as_text, **options)
            return tqdm(_counting_languages(annotated), unit=" sentences", disable=None, delay=2)

        yield annotate, parser


def _counting_languages(items: Iterable[Item]) -> Iterator[Item]:
    """Ends by saying how many documents each language has, if documents have their own."""
    parsed, unparsed = Counter[str](), Counter[str]()
    for item in items:
        if isinstance(item, Sentence) and any(map(opens_document, item.comments)):
            (unparsed if item.is_passed_over else parsed)[item.comment("language")] += 1
        yield item
    for title, counts in ("Documents by language", parsed), ("Not parsed", unparsed):
        if listed := [f"{name} {count:,}" for name, count in counts.most_common() if name]:
            tqdm.write(f"hierparse: {title}: {', '.join(listed)}.", sys.stderr)


def _load(arguments: Namespace) -> "AbstractContextManager[Parser | Cluster]":
    models, device = arguments.model, arguments.cuda_device
    packages, lexicon = arguments.include_package or (), arguments.lexicon
    # With a model named, a language may be there only to choose the rules.
    language = None if models and arguments.tokenizer == "rules" else arguments.language
    if arguments.scheduler is None:
        workers = (
            min(cpu_cores(), _MOST_WORKERS) if arguments.workers is None else arguments.workers
        )
        options = {"cuda_device": device, "packages": packages, "lexicon": lexicon}
        return nullcontext(Parser.load(*models, language=language, workers=workers, **options))
    from hierparse.inference.cluster import open_cluster

    return open_cluster(models, arguments.scheduler, None, device, packages, lexicon, language)


class PassingOver:
    """The fault handler of --keep-going."""

    def __init__(self) -> None:
        self.has_heard = False

    def __call__(self, fault: InputError) -> None:
        self.has_heard = True
        tqdm.write(f"hierparse: {fault} ({fault.outcome})", sys.stderr)


def exit_status(arguments: Namespace) -> int:
    """Faults that were passed over give 3, so that a script can tell them from a failure."""
    return 3 if isinstance(arguments.on_fault, PassingOver) and arguments.on_fault.has_heard else 0
