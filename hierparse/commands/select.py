import heapq
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace

from hierparse import files
from hierparse.commands._output import add_output_arguments
from hierparse.commands._parsing import (
    add_parsing_arguments,
    checked_inputs,
    exit_status,
    loaded,
    reading_options,
)
from hierparse.errors import HierparseError
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.documents import out_of_context
from hierparse.treebank.sentence import Sentence
from hierparse.writing.outputs import output_format_of, write_sentences


def add_arguments(parser: ArgumentParser) -> None:
    add_parsing_arguments(parser)
    add = parser.add_argument
    add("-n", "--count", type=int, required=True, help="how many sentences to choose")
    add_output_arguments(parser, parser)
    add("--min-words", type=int, default=1, metavar="N", help="leave out shorter sentences")
    add("--max-words", type=int, metavar="N", help="leave out longer sentences")
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="CONLLU",
        help="leave out the sentences that are in this file",
    )


def run(arguments: Namespace) -> int:
    if arguments.count < 1:
        raise HierparseError(f"--count must be positive, not {arguments.count}")
    patterns = checked_inputs(arguments)
    output_format = output_format_of(arguments.output, arguments.output_format)
    files.refuse_overwriting(arguments.output, arguments.exclude)
    done = {tuple(s.column("form")) for path in arguments.exclude for s in read_treebank(path)}
    with loaded(arguments) as (annotate, reader):
        candidates = (
            sentence
            for sentence in reader.read(patterns, **reading_options(arguments))
            if arguments.min_words <= len(sentence) <= (arguments.max_words or len(sentence))
            and tuple(sentence.column("form")) not in done
        )
        options = {"confidence": True, "keep_annotation": arguments.keep_annotation}
        parsed = annotate(candidates, arguments.on_fault, **options)
        chosen = least_certain(parsed, arguments.count)
        alone = (replace(s, comments=out_of_context(s.comments)) for s in chosen)
        write_sentences(alone, arguments.output, output_format)
    return exit_status(arguments)


def least_certain(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    """The sentences with the lowest mean confidence, the lowest first.

    Only `count` are held at a time. A repeated sentence is chosen once, and ties go to the earlier.
    """
    heap: list[tuple[float, int, tuple[str, ...]]] = []
    held: dict[tuple[str, ...], Sentence] = {}
    for position, sentence in enumerate(sentences):
        words = tuple(sentence.column("form"))
        if sentence.confidences and words not in held:
            held[words] = sentence
            heapq.heappush(heap, (-sum(sentence.confidences) / len(words), -position, words))
            if len(heap) > count:
                del held[heapq.heappop(heap)[-1]]
    return [held[words] for _, _, words in sorted(heap, reverse=True)]
