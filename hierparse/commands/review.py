import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hierparse.commands._arguments import add_overrides_argument
from hierparse.commands._output import print_json, print_text, table
from hierparse.errors import HierparseError, InputError
from hierparse.evaluation.doubts import Doubt, find_doubts
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.evaluation.scores import evaluate
from hierparse.experiments.cross_validation import cross_validate
from hierparse.experiments.training import shipped_configs
from hierparse.inference.parser import Parser
from hierparse.inference.plugins import import_plugins
from hierparse.inference.scoring import only_predicted, predict
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import tree_faults

_CONTEXT_WORDS = 12  # on each side


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="the annotation to look through")
    add("-m", "--model", help="a model that has not learned GOLD (default: cross-validate on it)")
    add("--language", help="the language, for a multilingual model (default: GOLD's language)")
    add("-n", "--count", type=int, help="how many entries to give (default: 50, or all as JSON)")
    add("--json", action="store_true", help="print the list as JSON")
    add("--folds", type=int, default=5, help="how many models to cross-validate (default: 5)")
    add("--config", help="the config of those models (default: review.jsonnet)")
    add_overrides_argument(parser)
    add(
        "--keep",
        metavar="DIR",
        type=Path,
        help="keep those models in this folder; run again to resume",
    )


def run(arguments: Namespace) -> None:
    if arguments.count is not None and arguments.count < 1:
        raise HierparseError(f"--count must be positive, not {arguments.count}")
    if not (gold := list(read_treebank(arguments.gold))):
        raise InputError(arguments.gold, None, "the file has no sentences")
    if arguments.model:
        parser = Parser.load(arguments.model, packages=arguments.include_package or ())
        choice = parser.tokenizers.languages.choice(arguments.language)
        doubts = list(find_doubts(parser.scorer, list(choice.mark_all(gold, gold[0].source))))
    else:
        doubts = _cross_validated(gold, arguments)
    doubts.sort(key=lambda entry: -entry["doubt"])
    if arguments.json:
        print_json(doubts[: arguments.count])
    else:
        entries = [line for entry in doubts[: arguments.count or 50] for line in _lines(entry)]
        print_text("\n".join([*entries, f"The model disagrees with {len(doubts):,} words."]))


def _cross_validated(gold: Sequence[Sentence], arguments: Namespace) -> list[Doubt]:
    """The scores go to standard error."""
    import_plugins(arguments.include_package or ())
    config = arguments.config or shipped_configs() / "review.jsonnet"
    doubts: list[Doubt] = []
    scored: list[Sentence] = []
    predicted: list[Sentence] = []
    columns: set[str] = set()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        for fold, archive in cross_validate(
            config, gold, arguments.folds, folder, arguments.overrides
        ):
            parser = Parser.load(archive)
            doubts += find_doubts(parser.scorer, fold)
            columns |= parser.columns()
            sound = [s for s in fold if "head" not in columns or not any(tree_faults(s))]
            scored += sound
            predicted += predict(parser, sound)
    if scored:
        print(_scores_table(scored, predicted, columns), file=sys.stderr)
    return doubts


def _scores_table(gold: list[Sentence], predicted: list[Sentence], columns: set[str]) -> str:
    scores = only_predicted(evaluate(gold, predicted), columns, raw=False)
    rows = [[name, scores[name]] for name in COLUMNS_OF_METRIC if scores[name] is not None]
    return f"Cross-validated on {len(gold):,} sentences, {scores['words']:,} words:\n{table(rows)}"


def _lines(entry: dict[str, Any]) -> Iterator[str]:
    forms, word = entry["sentence"], entry["word"]

    def shown(value: str) -> str:
        is_word = entry["column"] == "head" and value != "0"
        return f"{value} ({forms[int(value) - 1]})" if is_word else value

    yield (
        f"{entry['file']}:{entry['line']}: the {entry['column'].upper()} of {entry['form']!r} is "
        f"{shown(entry['gold'])}, and the model says {shown(entry['suggestion'])}"
    )
    before, after = forms[: word - 1], forms[word:]
    start = ["…"] * (len(before) > _CONTEXT_WORDS) + before[-_CONTEXT_WORDS:]
    end = after[:_CONTEXT_WORDS] + ["…"] * (len(after) > _CONTEXT_WORDS)
    yield "    " + " ".join([*start, f"[{entry['form']}]", *end])
