from argparse import ArgumentParser, Namespace
from typing import Any

from hierparse.commands._output import print_json, print_text, table
from hierparse.inference.model_file import open_model
from hierparse.languages import language_name

_METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "UFeats", "LAS")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    found = languages()
    if arguments.json:
        print_json(found)
        return
    rows = [
        [f"{row['code']:<4}{row['name']}", f"{row['words']:,}", *map(row["scores"].get, _METRICS)]
        for row in found
        if row["words"]
    ]
    others = ", ".join(f"{row['name']} ({row['code']})" for row in found if not row["words"])
    print_text(
        f"{table([['', 'training words', *_METRICS], *rows])}\n\n"
        "Scores are from raw text, on each treebank's test set.\n\n"
        f"Without a treebank, and so by transfer: {others}."
    )


def languages() -> list[dict[str, Any]]:
    """By name. A language that is parsed by transfer has no training words and no scores."""
    with open_model("english") as english, open_model("multilingual") as multilingual:
        about = multilingual.record.about
        trained = about["languages"] | english.record.about.get("languages", {})
    rows = [
        {
            "code": code,
            "name": language_name(code),
            "words": trained.get(code, {}).get("words", 0),
            "scores": trained.get(code, {}).get("test", {}),
        }
        for code in {*trained, *about.get("transfer", ())}
    ]
    return sorted(rows, key=lambda row: row["name"])
