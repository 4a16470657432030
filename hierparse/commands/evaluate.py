from argparse import ArgumentParser, Namespace

from hierparse.commands._output import print_json, print_text, table
from hierparse.evaluation.metrics import METRICS
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="the right annotation")
    add("predicted", metavar="PRED", help="the same text, tokenised and annotated by any parser")
    add("--train", help="also score the words that are and are not in this file")
    add(
        "--ignore-punctuation",
        action="store_true",
        help="leave punctuation out of the attachment scores, as Wang and Chang do",
    )
    add("--subtypes", action="store_true", help="compare relations whole: obl:tmod is not obl")
    add("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    scores = evaluate(
        list(read_treebank(arguments.gold)),
        list(read_treebank(arguments.predicted)),
        None if arguments.train is None else list(read_treebank(arguments.train)),
        arguments.ignore_punctuation,
        arguments.subtypes,
    )
    if arguments.json:
        print_json(scores)
        return
    groups = {"all": scores} | {
        name: scores[name] for name in ("known", "unknown") if name in scores
    }
    rows = [
        [key, *(group[key] for group in groups.values())] for key in (*METRICS, "Exact", "words")
    ]
    print_text(table([["", *groups], *rows]))
