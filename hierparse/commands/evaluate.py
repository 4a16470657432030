import json
from argparse import ArgumentParser, Namespace
from typing import Any

from hierparse.evaluation.marks import METRICS
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD")
    add("predicted", metavar="PRED", help="the same words, annotated by any parser")
    add("--train", help="also score the words that are and are not in this file")
    add(
        "--ignore-punctuation",
        action="store_true",
        help="leave punctuation out of the attachment scores, as Wang and Chang do",
    )
    add("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    scores = evaluate(
        list(read_treebank(arguments.gold)),
        list(read_treebank(arguments.predicted)),
        None if arguments.train is None else list(read_treebank(arguments.train)),
        arguments.ignore_punctuation,
    )
    print(json.dumps(scores, indent=2) if arguments.json else _table(scores))


def _table(scores: dict[str, Any]) -> str:
    groups = {"all": scores} | {name: scores[name] for name in ("known", "unknown") if name in scores}
    rows = [["", *groups]]
    for metric in (*METRICS, "Exact"):
        values = [group[metric] for group in groups.values()]
        rows.append([metric, *("-" if value is None else f"{value:.2f}" for value in values)])
    rows.append(["words", *(str(group["words"]) for group in groups.values())])
    return "\n".join(f"{name:8}" + "".join(f"{cell:>9}" for cell in cells) for name, *cells in rows)
