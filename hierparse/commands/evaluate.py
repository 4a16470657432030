from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from hierparse.commands._output import print_json, print_text, table, warn_of_copies
from hierparse.errors import HierparseError
from hierparse.evaluation.metrics import METRICS
from hierparse.evaluation.scores import copied_columns, evaluate
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a CoNLL-U file with the gold annotation")
    help_text = "the same text, tokenised and annotated by any parser"
    add("predicted", metavar="PRED", nargs="?", help=help_text)
    help_text = "in place of PRED, parse GOLD with this model, or with several in order"
    add("-m", "--model", action="append", help=help_text)
    add("--raw", action="store_true", help="give the model GOLD's raw text in place of its words")
    add("--language", help="the language, for a multilingual model (default: GOLD's language)")
    add("--train", help="the training file; known and unknown words are then also scored apart")
    add(
        "--ignore-punctuation",
        action="store_true",
        help="leave punctuation out of the attachment scores, as Wang and Chang do",
    )
    add("--subtypes", action="store_true", help="compare relations whole: obl:tmod is not obl")
    add("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    if (arguments.predicted is None) == (arguments.model is None):
        raise HierparseError("give one thing to score: a model with -m, or a parser's output")
    if arguments.predicted and (arguments.raw or arguments.language):
        raise HierparseError("--raw and --language are for a model; name one with -m")
    gold = list(read_treebank(arguments.gold))
    train = None if arguments.train is None else list(read_treebank(arguments.train))
    options = train, arguments.ignore_punctuation, arguments.subtypes
    if arguments.model:
        scores = _of_model(gold, arguments, *options)
    else:
        predicted = list(read_treebank(arguments.predicted))
        scores = evaluate(gold, predicted, *options)
        if arguments.predicted != arguments.gold:
            warn_of_copies(arguments.predicted, copied_columns(gold, predicted))
    if arguments.json:
        print_json(scores)
        return
    groups = {"all": scores} | {
        name: scores[name] for name in ("known", "unknown") if name in scores
    }
    rows = [
        [key, *(group.get(key) for group in groups.values())]
        for key in (*METRICS, "ELAS", "Exact", "words")
        if key in scores and (not arguments.model or scores[key] is not None)
    ]
    print_text(table([["", *groups], *rows]))


def _of_model(gold: Sequence[Sentence], arguments: Namespace, *options: Any) -> dict[str, Any]:
    from hierparse.inference.parser import Parser  # slow to import
    from hierparse.inference.scoring import only_predicted, predict

    parser = Parser.load(*arguments.model, packages=arguments.include_package or ())
    enhanced = parser.ends_in_a_parser and any(sentence.has_enhanced_graph for sentence in gold)
    predicted = predict(parser, gold, arguments.raw, arguments.language, enhanced)
    scores = evaluate(gold, predicted, *options)
    return only_predicted(scores, parser.columns(predicted[0].language), arguments.raw)
