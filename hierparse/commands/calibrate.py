import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace

from hierparse import files
from hierparse.annotation.calibration import fit_temperatures
from hierparse.annotation.network_scores import Temperatures
from hierparse.files import PathLike
from hierparse.inference.model_file import open_models
from hierparse.languages.choice import Languages, text_of
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import ANY_LANGUAGE


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("dev", metavar="DEV", help="annotated sentences that the model was not trained on")
    add("-m", "--model", help="an archive or an export (default: the bundled English model)")
    add("--language", help="the language, for a multilingual model (default: DEV's language)")
    add(
        "-o",
        "--output",
        metavar="MODEL",
        required=True,
        help="the file to write, which may be the model itself",
    )


def run(arguments: Namespace) -> None:
    packages = arguments.include_package or ()
    found = calibrate(
        arguments.model, arguments.dev, arguments.output, packages, arguments.language
    )
    note = f"temperatures of {found.arcs:g} for arcs and {found.relations:g} for relations"
    print(f"Wrote {arguments.output}, with {note}.", file=sys.stderr)


def calibrate(
    model: PathLike | None,
    dev: PathLike,
    output: PathLike,
    packages: Sequence[str] = (),
    language: str | None = None,
) -> Temperatures:
    """Write a calibrated copy of an archive, an export or, for None, the bundled model."""
    files.refuse_overwriting(output, [dev])
    sentences = list(read_treebank(dev))
    with open_models([] if model is None else [model], packages) as (opened,):
        record = opened.record
        code, _ = (
            Languages([record]).choice(language).of_document(sentences, text_of, str(dev), None)
        )
        sentences = [replace(sentence, language=code or ANY_LANGUAGE) for sentence in sentences]
        temperatures = fit_temperatures(opened.stage(None).scorer, sentences)
        own = code if code in record.languages else ANY_LANGUAGE
        opened.save_with(record.with_language(own, calibration=asdict(temperatures)), output)
    return temperatures
