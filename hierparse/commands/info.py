from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from hierparse.annotation.featuriser import input_from_settings, needed_tags
from hierparse.commands._output import print_json, print_text
from hierparse.files import PathLike
from hierparse.inference.model_file import open_model
from hierparse.languages.catalogue import DEFAULT_MODEL, MODELS

_LISTED_LABELS = 60
_HEADINGS = {
    "scores": "dev scores",
    "starting scores": "before tuning",
    "distilled": "distilled on",
    "parents": "tuned from",
    "teachers": "taught by",
}


def add_arguments(parser: ArgumentParser) -> None:
    help_text = f"an archive, an export, or one of {', '.join(MODELS)} (default: {DEFAULT_MODEL})"
    parser.add_argument("model", metavar="MODEL", nargs="?", help=help_text)
    parser.add_argument("--json", action="store_true", help="print JSON, with every label")


def run(arguments: Namespace) -> None:
    description = describe(arguments.model)
    if arguments.json:
        print_json(description)
    else:
        print_text("\n".join(f"{name:<14}{text}" for name, text in _rows(description)))


def describe(model: PathLike | None = None) -> dict[str, Any]:
    """Describes an archive, a run's folder, an export or, for None, the default model.

    Nothing that the model holds is run.
    """
    with open_model(MODELS[DEFAULT_MODEL].export if model is None else model) as opened:
        path, record, labels = opened.path, opened.record, opened.labels
        columns = record.columns
        if record.languages:  # the record's own fields are those for other languages
            columns = record.of_language(next(iter(record.languages))).columns
    needs = needed_tags(list(map(input_from_settings, record.inputs)))
    size = sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
    return {
        "file": path.name,
        "kind": opened.kind,
        "megabytes": round(size / 1e6, 1),
        "predicts": columns or [*labels, *(["head"] if "deprel" in labels else [])],
        **({"needs": needs} if record.inputs else {}),
        **({"int8": True} if record.int8 else {}),
        "tokenizer": record.tokenizer is not None,
        "calibrated": record.calibration is not None,
        **record.about,
        "labels": labels,
    }


def _rows(description: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in description.items():
        if name in ("languages", "transfer"):
            yield name, " ".join(value)
        elif name in ("parents", "teachers"):
            yield from ((_HEADINGS[name], "; ".join(_parts(model))) for model in value)
        elif name != "labels":
            yield _HEADINGS.get(name, name), _text(value)
    for column, labels in description["labels"].items():
        is_short = len(labels) <= _LISTED_LABELS and column != "feats"
        yield (
            f"{column} labels",
            " ".join(sorted(labels)) if is_short else f"{len(labels):,} in all",
        )


def _parts(parent: dict[str, Any]) -> Iterator[str]:
    for name, value in parent.items():
        yield value if name == "model" else f"{_HEADINGS.get(name, name)}: {_text(value)}"


def _text(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case list():
            return ", ".join(value) or "none"
        case dict():
            return ", ".join(f"{name} {score:.2f}" for name, score in value.items()) or "none"
    return str(value)
