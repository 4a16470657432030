"""The folder of a distillation, in which a run that was killed goes on."""

import hashlib
import itertools
import json
import math
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from hierparse import files
from hierparse.annotation.lessons import TEACHER_RECORD
from hierparse.distillation.sample import Part, Sample
from hierparse.distillation.teacher import Teacher
from hierparse.errors import InputError
from hierparse.experiments.training import train_or_recover
from hierparse.files import PathLike
from hierparse.files.model_archive import weights_in
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.streams import in_batches

_PROJECTION_WORDS = 3_000
_PARTS_FOR_LABELS = 15


class Workplace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.held_out, self.run = self.folder / "held_out.conllu", self.folder / "run"
        self.silver, self._progress = self.folder / "silver", self.folder / "progress.json"
        self._fingerprint = self.folder / "fingerprint"

    @property
    def seconds_spent(self) -> float:
        """The time that reading and the teacher have taken, over all runs."""
        return json.loads(self._progress.read_bytes())["seconds"] if self._progress.exists() else 0

    @property
    def word_limit(self) -> int | None:
        """How much the first run has read. A later one reads as much, to get the same sample."""
        return int(self._fingerprint.read_text().split()[0]) if self._fingerprint.exists() else None

    def holds(self, path: str) -> bool:
        """Whether a file is of its work, which may lie in the folder of the texts."""
        return self._fingerprint.exists() and Path(path).resolve().is_relative_to(self.folder)

    @contextmanager
    def held(self, teacher: Teacher, sample: Sample, word_limit: int) -> Iterator[None]:
        """Refuses a folder with other work, or with files of the user's that might be deleted."""
        weights = weights_in(teacher.path) if teacher.path.is_dir() else teacher.path
        digest = hashlib.sha256(weights.read_bytes()).hexdigest()
        if not self._fingerprint.exists() and any(self.folder.glob("*")):
            raise InputError(self.folder, None, "it holds other files; choose a new --work-dir")
        own = f"{word_limit} {teacher.language} {digest} {sample.digest()}"
        if not files.claim(self._fingerprint, own):
            cause = "it was begun with other text or another teacher; delete it to begin again"
            raise InputError(self.folder, None, cause)
        try:
            lock = FileLock(self.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(self.folder, None, "another run is working there") from None
        with lock:
            yield

    def words_taught(self, sample: Sample) -> int:
        return sum(p.words for k, p in enumerate(sample.parts) if self._target(k).exists())

    def teach(self, teacher: Teacher, sample: Sample, started: float, seconds: float) -> None:
        """Has the teacher annotate parts until they or the `seconds` run out.

        The seconds count from the time `started`, and include those of earlier runs.
        """
        has_more_to_do = self.seconds_spent < seconds and self.words_taught(sample) < sample.words
        if (record := self.silver / TEACHER_RECORD).exists() and not has_more_to_do:
            return
        started -= self.seconds_spent
        held_out = sample.held_out.sentences(teacher.language)
        projection = teacher.projection(next(in_batches(held_out, len, _PROJECTION_WORDS)))
        targets = list(map(self._target, range(len(sample.parts))))
        shape = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
        bar = tqdm(desc="The teacher annotates", total=1.0, bar_format=shape, disable=None)

        def annotate(part: Part, target: Path) -> None:
            is_needed = target in (self.held_out, targets[0])
            if not target.exists() and (is_needed or time.monotonic() - started < seconds):
                teacher.annotate(part.sentences(teacher.language), projection, target)

        pool, parts = ThreadPoolExecutor(teacher.threads), [sample.held_out, *sample.parts]
        try:
            for _ in pool.map(annotate, parts, [self.held_out, *targets]):
                spent = time.monotonic() - started
                self._note(spent)
                progress = max(spent / seconds, self.words_taught(sample) / sample.words)
                bar.update(min(progress, 1) - bar.n)
        finally:
            bar.close()
            pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C does not wait
        first = filter(Path.exists, targets[:_PARTS_FOR_LABELS])
        line = teacher.record_for_student(itertools.chain(*map(read_treebank, first))).to_line()
        self._note(time.monotonic() - started)
        with files.open_output(record) as stream:
            stream.write(line)

    def train(self, recipe: dict[str, Any], source: PathLike, learns_from: list[Any]) -> None:
        """Trains or recovers the student, or begins anew if its recipe or its data has changed."""
        # AllenNLP also writes an archive when it is interrupted, so that proves nothing.
        record, finished = self.folder / "training.json", self.run / "finished"
        if not files.claim(record, own := json.dumps([recipe, learns_from])):
            shutil.rmtree(self.run, ignore_errors=True)
            with files.open_output(record) as stream:
                stream.write(own)
        if not finished.exists():
            train_or_recover(recipe, self.run, source)
            finished.touch()

    def _target(self, number: int) -> Path:
        return self.silver / f"{number:04}.conllu"

    def _note(self, seconds: float) -> None:
        with files.open_output(self._progress) as stream:
            json.dump({"seconds": math.ceil(seconds)}, stream)
