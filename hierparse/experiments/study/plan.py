"""Turns a study's jsonnet into jobs.

A job's folder is named after a digest of its settings and of its inputs' contents. So a step that
several systems need is made once, and a changed study repeats only what the change reaches.
"""

import glob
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
from hierparse.languages.catalogue import bundled_model

_DIGITS = 10
_SEEDS = ("random_seed", "numpy_seed", "pytorch_seed")
_KEYS = {"plan", "metrics", "ignore_punctuation", "subtypes"}
_STEP_KEYS = {"step", "label", "output", "arguments"}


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
    train: str
    test: str
    lm_corpus: str | None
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

    path: str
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
        train, test, corpus = (self._resolve(given[k], []) for k in ("train", "test", "lm_corpus"))
        systems = {
            system["name"]: [self._run(run) for run in system["runs"]]
            for system in given["systems"]
        }
        return Treebank(given["name"], train, test, corpus, systems)

    def _run(self, given: dict[str, Any]) -> Run:
        models = self._resolve(given["prediction"]["arguments"]["models"], [])
        prediction = self._resolve(given["prediction"], [])
        return Run(given["seed"], list(map(Path, models)), Path(prediction))

    def _resolve(self, value: Any, inputs: list[_File]) -> Any:
        """Puts a path in the place of each step and each file, and adds those to `inputs`."""
        if isinstance(value, list):
            return [self._resolve(item, inputs) for item in value]
        if not isinstance(value, dict):
            return value
        if value.keys() not in (_STEP_KEYS, {"file"}):
            return {key: self._resolve(item, inputs) for key, item in value.items()}
        if (key := json.dumps(value)) not in self._files:
            self._files[key] = self._output(value) if "step" in value else _given(value["file"])
        inputs.append(self._files[key])
        return self._files[key].path

    def _output(self, given: dict[str, Any]) -> _File:
        step, arguments = given["step"], given["arguments"]
        if step == "training":
            arguments = _marking_files(arguments)
        inputs: list[_File] = []
        arguments = self._resolve(arguments, inputs)
        name, settings = step, arguments
        if step == "training":
            name, settings = Path(arguments["config"]).stem, _training_config(**arguments)
            arguments = {"config": settings, "source": arguments["config"]}
        digest = _digest([step, settings], inputs)
        folder = self.folder / f"{name}-{digest[:_DIGITS]}"
        needs = frozenset(file.job for file in inputs if file.job)
        label = f"{self._treebank}: {given['label']}"
        self.jobs.setdefault(folder, Job(folder, step, arguments, needs, label))
        return _File(str(folder / given["output"]), f"{digest}/{given['output']}", folder)


def _training_config(
    config: str, variables: dict[str, Any], overrides: dict[str, Any], seed: int
) -> dict[str, Any]:
    texts = {name: str(value) for name, value in variables.items()}
    return evaluate_config(config, json.dumps(overrides), texts) | dict.fromkeys(_SEEDS, seed)


def _marking_files(value: Any, key: str = "") -> Any:
    """Marks the files among variables and overrides, whose keys end in `_path` or `_file`."""
    if isinstance(value, list):
        return [_marking_files(item, key) for item in value]
    if isinstance(value, dict) and value.keys() not in (_STEP_KEYS, {"file"}):
        return {name: _marking_files(item, name) for name, item in value.items()}
    is_named = isinstance(value, str) and key.lower().endswith(("_path", "_file"))
    return {"file": value} if is_named and _is_on_disk(value) else value


def _digest(settings: Any, inputs: list[_File]) -> str:
    """Counts each input by its identity, and not by its path."""
    text = json.dumps(settings, sort_keys=True)
    for file in sorted(inputs, key=lambda file: -len(file.path)):
        text = text.replace(json.dumps(file.path)[1:-1], file.identity)
    return hashlib.sha256(text.encode()).hexdigest()


def _is_on_disk(name: str) -> bool:
    return os.path.exists(path := os.path.expanduser(name)) or bool(glob.glob(path, recursive=True))


def _given(name: str) -> _File:
    """A file, a folder, a glob, a URL or a bundled model."""
    if files.is_url(name) or bundled_model(name):
        return _File(name, name)
    digest = hashlib.sha256()
    for path in files_of(name):
        with open(path, "rb") as stream:
            while block := stream.read(2**20):
                digest.update(block)
    return _File(os.path.abspath(os.path.expanduser(name)), digest.hexdigest())
