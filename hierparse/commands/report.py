import sys
from argparse import ArgumentParser, Namespace

from hierparse import files
from hierparse.commands._output import print_json, warn_of_copies
from hierparse.errors import HierparseError
from hierparse.evaluation.analysis import analyse
from hierparse.evaluation.runs import numbered
from hierparse.evaluation.significance import Bootstrap
from hierparse.reading.corpora import read_corpus
from hierparse.treebank.conll import read_treebank


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a CoNLL-U file with the gold annotation")
    add(
        "predicted",
        metavar="PRED",
        nargs="+",
        help="parses of GOLD; each is compared with the ones before it",
    )
    add(
        "--train",
        required=True,
        help="the training file, which decides which words are known and polysemous",
    )
    add("-o", "--output", metavar="HTML", help="the page to write")
    add("--json", action="store_true", help="print the figures as JSON")
    add("--lm-corpus", metavar="TEXT", help="the biLM's training text, as tokens or CoNLL-U")
    add(
        "--names",
        nargs="+",
        metavar="NAME",
        help="one for each PRED (default: from their paths); runs of one system share a name",
    )
    add("--subtypes", action="store_true", help="compare relations whole: obl:tmod is not obl")
    add(
        "--worst",
        type=int,
        default=5,
        metavar="N",
        help="how many of each system's worst sentences to draw (default: 5)",
    )
    add(
        "--samples",
        type=int,
        default=2000,
        help="how many bootstrap samples to draw (default: 2000)",
    )
    add("--seed", type=int, default=0, help="the bootstrap's random seed (default: 0)")


def run(arguments: Namespace) -> None:
    if not arguments.output and not arguments.json:
        raise HierparseError("say where the report goes: -o report.html, --json, or both")
    names = arguments.names or files.short_names(arguments.predicted)
    if len(names) != len(arguments.predicted) or len(set(numbered(names))) < len(names):
        raise HierparseError("--names needs one name for each prediction")
    if arguments.samples < 1 or arguments.worst < 0 or arguments.seed < 0:
        raise HierparseError("--samples must be positive, and --worst and --seed not negative")
    if arguments.output:
        from hierparse.evaluation.report.page import render_page  # --json needs no matplotlib

        files.refuse_overwriting(
            arguments.output, [arguments.gold, arguments.train, *arguments.predicted]
        )
    lm_words = None
    if arguments.lm_corpus:
        lm_words = (word for words in read_corpus(arguments.lm_corpus) for word in words)
    analysis = analyse(
        list(read_treebank(arguments.gold)),
        {
            name: list(read_treebank(path))
            for name, path in zip(numbered(names), arguments.predicted, strict=True)
        },
        list(read_treebank(arguments.train)),
        lm_words,
        Bootstrap(arguments.samples, arguments.seed),
        arguments.worst,
        arguments.subtypes,
        names,
    )
    for path, system in zip(arguments.predicted, analysis["systems"].values(), strict=True):
        if path != arguments.gold:
            warn_of_copies(path, system["copied"])
    if arguments.output:
        with files.open_output(arguments.output) as stream:
            stream.write(render_page(analysis, f"Parsing report for {arguments.gold}"))
        print(f"Wrote {arguments.output}.", file=sys.stderr)
    if arguments.json:
        print_json(analysis)
