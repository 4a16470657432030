"""Turns a study's jsonnet into jobs.

A job's folder is named after a digest of its settings and of its inputs' contents. So a step that
several systems need is made once, and a changed study repeats only what the change reaches.
"""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from hierparse import files
from hierparse.errors import InputError
from hierparse.evaluation.metrics import METRICS
from hierparse.experiments.training import evaluate_config
from hierparse.files import PathLike
from hierparse.files.inputs import files_of
from hierparse.files.locations import BUNDLED

_DIGITS = 10
_SEEDS = ("random_seed", "numpy_seed", "pytorch_seed")
_KEYS = {"plan", "metrics", "ignore_punctuation", "subtypes"}


@dataclass(frozen=True)
class Job:
    """A call of one of `STEPS`. `needs` holds the folders of the jobs that must finish first."""

    folder: Path
    step: str
    arguments: dict[str, Any]
    needs: frozenset[Path]
    label: str

    @property
    def receipt(self) -> Path:
        """The file that is written last, and so marks the job as finished."""
        return self.folder / "finished.json"


class Run(NamedTuple):
    """One system's archives and prediction, for one treebank and one seed."""

    seed: int
    models: list[Path]
    prediction: Path


class Treebank(NamedTuple):
    name: str
    train: PathLike
    test: PathLike
    lm_corpus: PathLike | None
    systems: dict[str, list[Run]]


class Study(NamedTuple):
    """`jobs` are in an order in which they can run."""

    jobs: list[Job]
    treebanks: list[Treebank]
    metrics: list[str]
    ignore_punctuation: bool
    subtypes: bool


def plan_study(path: PathLike, folder: Path) -> Study:
    """Evaluates every config and finds every file, so that a slip shows before anything trains."""
    study = evaluate_config(path)
    if "plan" not in study:
        raise InputError(path, None, "this is not a study, which builds on lib/study.libsonnet")
    if unknown := study.keys() - _KEYS:
        raise InputError(path, None, f"a study has no setting {min(unknown)!r}")
    if unknown := set(study["metrics"]) - set(METRICS):
        raise InputError(path, None, f"the metric {min(unknown)!r} is not one of {METRICS}")
    planner = _Planner(folder.resolve() / "jobs")
    treebanks = list(map(planner.treebank, study["plan"]))
    scoring = (study[key] for key in ("metrics", "ignore_punctuation", "subtypes"))
    return Study(list(planner.jobs.values()), treebanks, *scoring)


class _File(NamedTuple):
    """A step's input. Its `identity` stays the same wherever the study and its data lie."""

    path: PathLike
    identity: str
    job: Path | None = None


@dataclass
class _Planner:
    folder: Path
    jobs: dict[Path, Job] = field(default_factory=dict)
    _files: dict[str, _File] = field(default_factory=dict)
    _treebank: str = ""

    def treebank(self, given: dict[str, Any]) -> Treebank:
        self._treebank = given["name"]
        train, test, corpus = (self._resolve(given[key]) for key in ("train", "test", "lm_corpus"))
        systems = {
            system["name"]: [self._run(run) for run in system["runs"]]
            for system in given["systems"]
        }
        return Treebank(given["name"], train.path, test.path, corpus and corpus.path, systems)

    def _run(self, given: dict[str, Any]) -> Run:
        models = [self._resolve(model).path for model in given["prediction"]["arguments"]["models"]]
        return Run(given["seed"], models, self._resolve(given["prediction"]).path)

    def _resolve(self, value: Any) -> Any:
        """The value, with a `_File` for each step's output and each file that it names."""
        if isinstance(value, list):
            return list(map(self._resolve, value))
        if not isinstance(value, dict):
            return value
        if "step" not in value and value.keys() != {"file"}:
            return {key: self._resolve(item) for key, item in value.items()}
        if (key := json.dumps(value)) not in self._files:
            self._files[key] = self._output(value) if "step" in value else _given(value["file"])
        return self._files[key]

    def _output(self, given: dict[str, Any]) -> _File:
        step, resolved = given["step"], self._resolve(given["arguments"])
        if step == "training":
            resolved["variables"] = self._with_files(resolved["variables"])
        inputs: list[_File] = []
        identity = _replace_files(resolved, lambda file: inputs.append(file) or file.identity)
        arguments = _replace_files(resolved, lambda file: file.path)
        name = step
        if step == "training":
            name, identity = Path(resolved["config"]).stem, _training_config(**identity)
            arguments = {"config": _training_config(**arguments), "source": resolved["config"]}
        digest = hashlib.sha256(json.dumps([step, identity], sort_keys=True).encode())
        folder = self.folder / f"{name}-{digest.hexdigest()[:_DIGITS]}"
        needs = frozenset(file.job for file in inputs if file.job)
        label = f"{self._treebank}: {given['label']}"
        self.jobs.setdefault(folder, Job(folder, step, arguments, needs, label))
        return _File(folder / given["output"], f"{digest.hexdigest()}/{given['output']}", folder)

    def _with_files(self, variables: dict[str, Any]) -> dict[str, Any]:
        """A config's variable may be a file, or else any text, such as an encoder's name."""
        return {
            name: self._resolve({"file": value}) if _is_on_disk(value) else value
            for name, value in variables.items()
        }


def _training_config(
    config: str, variables: dict[str, Any], overrides: dict[str, Any], seed: int
) -> dict[str, Any]:
    texts = {name: str(value) for name, value in variables.items()}
    changes = json.dumps(overrides, default=str)
    return evaluate_config(config, changes, texts) | dict.fromkeys(_SEEDS, seed)


def _replace_files(value: Any, replacement: Any) -> Any:
    if isinstance(value, _File):
        return replacement(value)
    if isinstance(value, dict):
        return {key: _replace_files(item, replacement) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_files(item, replacement) for item in value]
    return value


def _is_on_disk(value: Any) -> bool:
    return isinstance(value, str) and os.path.exists(os.path.expanduser(value))


def _given(name: str) -> _File:
    """A file, a folder, a glob, a URL or a bundled model."""
    if files.is_url(name) or (name in BUNDLED and not _is_on_disk(name)):
        return _File(name, name)
    digest = hashlib.sha256()
    for path in files_of(name):
        with open(path, "rb") as stream:
            for block in iter(lambda: stream.read(2**20), b""):  # noqa: B023
                digest.update(block)
    return _File(os.path.abspath(os.path.expanduser(name)), digest.hexdigest())
