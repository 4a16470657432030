"""Plans the steps of a distillation within its minutes, and runs them."""

import glob
import json
import logging
import os
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.distillation.comparison import Comparison, compare
from hierparse.distillation.sample import Sample
from hierparse.distillation.teacher import Teacher
from hierparse.distillation.workplace import Workplace
from hierparse.errors import HierparseError, InputError
from hierparse.experiments.training import evaluate_config, shipped_configs, train_or_recover
from hierparse.files import PathLike
from hierparse.files.inputs import find_inputs
from hierparse.files.model_archive import ARCHIVE, CONFIG
from hierparse.inference.archives import export_archive
from hierparse.inference.plugins import import_plugins
from hierparse.languages.catalogue import MODEL_OF_ALL_LANGUAGES, find_model
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.streams import seldom_collecting

logger = logging.getLogger("hierparse")

DEFAULT_MINUTES = 30.0
ENOUGH_WORDS, TOO_FEW_WORDS = 1_000_000, 300_000

# Of the minutes, the share of reading and the teacher. A student gains more from new sentences
# than from more passes.
_TEACHER_SHARE = 0.45
# For all of training but its batches, and for the export and the comparison.
_SPARE_MINUTES, _MOST_SPARE_SHARE = 3.0, 0.3
# What is read for each minute of the budget, and at most. It is far more than a teacher annotates.
_WORDS_A_MINUTE, _MOST_WORDS = 200_000, 20_000_000


def distill(
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    language: str | None = None,
    *,
    teacher: PathLike = MODEL_OF_ALL_LANGUAGES,
    treebank: PathLike | None = None,
    dev: PathLike | None = None,
    minutes: float = DEFAULT_MINUTES,
    config: PathLike | None = None,
    overrides: str = "",
    work_dir: PathLike | None = None,
    packages: Sequence[str] = (),
    **reading: Any,
) -> Comparison:
    """Have the `teacher` annotate raw text, train a small model on that, and export it.

    The arguments are those of `hierparse distill`, and `reading` has the options of `Parser.read`.
    Called again after a kill, it goes on where it stopped.
    """
    started = time.monotonic()
    patterns = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    gold = [path for path in (treebank, dev) if path]
    _check(patterns, gold, teacher, Path(output), minutes)
    import_plugins(packages)
    config = config or shipped_configs() / "distill.jsonnet"
    place = Workplace(Path(work_dir or f"{output}.work"))
    variables = {
        "SILVER_PATH": os.path.join(glob.escape(str(place.silver)), "*.conllu"),
        "TRAIN_PATH": os.fspath(treebank or ""),
        "DEV_PATH": os.fspath(dev or place.held_out),
    }
    recipe = evaluate_config(config, overrides, variables)
    tutor = Teacher(teacher, language, packages)
    with seldom_collecting():
        most_words = min(round(minutes * _WORDS_A_MINUTE), _MOST_WORDS)
        sample = Sample.of(tutor.parser.read(patterns, **reading), most_words)
        with place.held(tutor, sample):
            _warn_of_little_text(sample.words)
            place.teach(tutor, sample, started, 60 * minutes * _TEACHER_SHARE)
            taught = place.words_taught(sample)
            print(f"The teacher has annotated {taught:,} words.", file=sys.stderr)
            _warn_of_little_time(taught, sample.words, minutes)
            del sample
            spare = min(_SPARE_MINUTES, _MOST_SPARE_SHARE * minutes)
            _train(recipe, config, place.run, max(minutes - spare - place.seconds_spent / 60, 0))
            export_archive(place.run / ARCHIVE, output, int8=True)
            comparison = compare(Path(output), tutor, place.held_out)
    if work_dir is None:
        shutil.rmtree(place.folder)
    return comparison


def _check(
    patterns: Sequence[PathLike],
    gold: Sequence[PathLike],
    teacher: PathLike,
    output: Path,
    minutes: float,
) -> None:
    """Finds the faults that would otherwise show only after the teacher's work."""
    if not 0 < minutes < float("inf"):
        raise HierparseError(f"the minutes must be a positive number, not {minutes:g}")
    if output.is_dir() or str(output) == files.STANDARD_STREAM:
        raise InputError(output, None, "name a file to write, such as student.hierparse")
    texts = [path for path, _ in find_inputs(patterns)]
    files.refuse_overwriting(output, [*texts, *gold, find_model(teacher)])
    for path in gold:
        if not sum(1 for _ in read_treebank(path)):
            raise InputError(path, None, "the file has no sentences")


def _train(recipe: dict[str, Any], config: PathLike, run: Path, minutes: float) -> None:
    scheduler = recipe["trainer"].get("learning_rate_scheduler") or {}
    if "minutes" in scheduler:
        scheduler["minutes"] = scheduler["minutes"] or round(minutes, 2)
    is_finished = (run / ARCHIVE).exists() and json.loads((run / CONFIG).read_bytes()) == recipe
    if not is_finished:
        train_or_recover(recipe, run, config)


def _warn_of_little_text(words: int) -> None:
    if words < TOO_FEW_WORDS:
        logger.warning(
            f"The text has only {words:,} words to train on, so the student will be well below "
            f"its teacher. About {ENOUGH_WORDS:,} words would do."
        )


def _warn_of_little_time(taught: int, words: int, minutes: float) -> None:
    if taught < min(words, TOO_FEW_WORDS):
        logger.warning(
            f"The teacher had time for only {taught:,} of the {words:,} words, so the student will "
            f"be well below it. With --minutes {minutes * min(words, ENOUGH_WORDS) / taught:.0f} "
            f"it would annotate {min(words, ENOUGH_WORDS):,}."
        )
