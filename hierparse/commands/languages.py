from argparse import ArgumentParser, Namespace

from hierparse.commands._output import print_json, print_text, table
from hierparse.languages.catalogue import bundled_languages

_METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "UFeats", "LAS")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    found = bundled_languages()
    if arguments.json:
        print_json(found)
        return
    rows = [
        [
            f"{row['code']:<4}{row['name']}" if not place else "",
            model,
            f"{row['words']:,}" if not place else "",
            *map(scores.get, _METRICS),
        ]
        for row in found
        for place, (model, scores) in enumerate(row["models"].items())
        if row["words"]
    ]
    others = ", ".join(f"{row['name']} ({row['code']})" for row in found if not row["words"])
    print_text(
        f"{table([['', 'model', 'treebank words', *_METRICS], *rows])}\n\n"
        "Scores are from raw text, on each treebank's test set. A language's first model is its "
        "default, and -m names another.\n\n"
        f"Without a treebank, and so by transfer: {others}."
    )
