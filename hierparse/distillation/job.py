"""Plans the steps of a distillation within its minutes, and runs them."""

import glob
import hashlib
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
from hierparse.experiments.training import evaluate_config, shipped_configs
from hierparse.files import PathLike
from hierparse.files.inputs import find_inputs
from hierparse.files.model_archive import ARCHIVE
from hierparse.inference.archives import export_archive
from hierparse.inference.plugins import import_plugins
from hierparse.languages.catalogue import MODEL_OF_ALL_LANGUAGES, find_model
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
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
    if not 0 < minutes < float("inf"):
        raise HierparseError(f"the minutes must be a positive number, not {minutes:g}")
    place, gold = Workplace(Path(work_dir or f"{output}.work")), [p for p in (treebank, dev) if p]
    patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    texts = [path for path, _ in find_inputs(patterns) if not place.holds(path)]
    _check_output(Path(output), [*texts, *gold, find_model(teacher)])
    gold_digests = list(map(_digest_of_treebank, gold))  # its faults show before the slow work
    import_plugins(packages)
    config = config or shipped_configs() / "distill.jsonnet"
    variables = {
        "SILVER_PATH": os.path.join(glob.escape(str(place.silver)), "*.conllu"),
        "TRAIN_PATH": os.fspath(treebank or ""),
        "DEV_PATH": os.fspath(dev or place.held_out),
    }
    recipe = evaluate_config(config, overrides, variables)
    tutor = Teacher(teacher, language, packages)
    with seldom_collecting():
        word_limit = place.word_limit or min(round(minutes * _WORDS_A_MINUTE), _MOST_WORDS)
        sample = Sample.of(tutor.parser.read(texts, **reading), word_limit)
        with place.held(tutor, sample, word_limit):
            _warn_of_little_text(sample.words)
            place.teach(tutor, sample, started, 60 * minutes * _TEACHER_SHARE)
            taught = place.words_taught(sample)
            print(f"The teacher has annotated {taught:,} words.", file=sys.stderr)
            _warn_of_little_time(taught, sample.words, minutes)
            del sample
            _set_minutes(recipe, minutes, place.seconds_spent / 60)
            place.train(recipe, config, learns_from=[taught, *gold_digests])
            export_archive(place.run / ARCHIVE, output, int8=True)
            comparison = compare(Path(output), tutor, place.held_out)
    if work_dir is None:
        shutil.rmtree(place.folder)
    return comparison


def _check_output(output: Path, inputs: Sequence[PathLike]) -> None:
    if output.is_dir() or str(output) == files.STANDARD_STREAM:
        raise InputError(output, None, "name a file to write, such as student.hierparse")
    files.refuse_overwriting(output, inputs)


def _digest_of_treebank(path: PathLike) -> str:
    if not (text := "".join(map(Sentence.to_conllu, read_treebank(path)))):
        raise InputError(path, None, "the file has no sentences")
    return hashlib.sha256(text.encode()).hexdigest()


def _set_minutes(recipe: dict[str, Any], minutes: float, spent: float) -> None:
    """Training gets what is left, but at least its share, however long the teacher has taken."""
    spare = min(_SPARE_MINUTES, _MOST_SPARE_SHARE * minutes)
    scheduler = recipe["trainer"].get("learning_rate_scheduler") or {}
    if "minutes" in scheduler and scheduler["minutes"] is None:
        scheduler["minutes"] = minutes - spare - min(spent, _TEACHER_SHARE * minutes)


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
