"""`allennlp train` as a step that can be repeated."""

import hashlib
import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.files.model_archive import ARCHIVE, CONFIG
from hierparse.inference.plugins import import_plugins
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import Sentence


def train_once(
    config: PathLike,
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    folder: Path,
    overrides: str = "",
) -> Path:
    """Train in `folder`, or recover there, or do nothing if it is done. Return the archive.

    A folder in which another config or other data has trained is refused.
    """
    folder = folder.resolve()
    run, data = folder / "run", {"TRAIN_PATH": train, "DEV_PATH": dev}
    _claim(folder, evaluate_config(config, overrides, {name: name for name in data}), train, dev)
    if (folder / "finished").exists():
        return run / ARCHIVE

    paths = {"TRAIN_PATH": folder / "train.conllu", "DEV_PATH": folder / "dev.conllu"}
    for name, sentences in data.items():
        write_treebank(sentences, paths[name])
    variables = {name: str(path) for name, path in paths.items()}
    train_or_recover(evaluate_config(config, overrides, variables), run, config)
    (folder / "finished").touch()
    return run / ARCHIVE


def shipped_configs() -> Path:
    """`training_config/`, which is inside an installed package and beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "training_config"
    return installed if installed.is_dir() else package.parent / "training_config"


def evaluate_config(
    path: PathLike, overrides: str = "", variables: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """A jsonnet file as `allennlp train` reads it. `variables` outrank the environment's."""
    import_plugins()
    from allennlp.common import Params

    if not Path(path).is_file():
        raise InputError(path, None, "no such config; `hierparse configs DIR` writes ours")
    try:
        return Params.from_file(path, overrides, dict(variables or {})).as_dict(quiet=True)
    except (RuntimeError, ValueError) as error:
        # jsonnet gives the cause, and then a trace whose first line says where it arose.
        cause, *trace = str(error).removeprefix("RUNTIME ERROR: ").strip().splitlines()
        place = "".join(f", at {line.strip().expandtabs(1)}" for line in trace[:1])
        raise InputError(path, None, cause + place) from error


def train_or_recover(config: dict[str, Any], run: Path, source: PathLike) -> None:
    """`allennlp train`, from the last checkpoint in `run` if this config left one there.

    A fault in the config is blamed on the file `source`.
    """
    import_plugins()
    from allennlp.commands.train import train_model
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError

    from hierparse.training.reporting import is_step_of_a_command

    # AllenNLP cannot recover a run whose files have moved.
    can_recover = _has_checkpoint(run) and json.loads((run / CONFIG).read_bytes()) == config
    print(f"{'Recovering' if can_recover else 'Training'} {run}", file=sys.stderr)
    token = is_step_of_a_command.set(True)
    try:
        with own_logging():
            train_model(Params(config), run, recover=can_recover, force=not can_recover)
    except ConfigurationError as error:
        raise InputError(source, None, str(error)) from error
    finally:
        is_step_of_a_command.reset(token)


def _has_checkpoint(run: Path) -> bool:
    return any(run.glob("training_state_*.th"))


def _claim(
    folder: Path, config: dict[str, object], train: Sequence[Sentence], dev: Sequence[Sentence]
) -> None:
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    texts = ("".join(map(Sentence.to_conllu, sentences)) for sentences in (train, dev))
    digest.update("\n\n".join(texts).encode())
    record = folder / "fingerprint"
    if not record.exists() and any(folder.glob("[!.]*")):
        raise HierparseError(f"{folder} holds other files; choose a new output folder")
    if not (folder / "finished").exists() and not _has_checkpoint(folder / "run"):
        record.unlink(missing_ok=True)  # nothing has trained, so a corrected config may take over
    if not files.claim(record, digest.hexdigest()):
        raise HierparseError(
            f"{folder} was begun with another config or other data; choose a new output folder"
        )


@contextmanager
def own_logging() -> Iterator[None]:
    """AllenNLP takes over the process's logging for good. Its log stays in the run's `out.log`."""
    root = logging.getLogger()
    handlers, level, hook = root.handlers[:], root.level, sys.excepthook
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            yield
    finally:
        for handler in set(root.handlers) - set(handlers):
            logging.getLogger("tqdm").removeHandler(handler)
            handler.close()
        root.handlers[:], sys.excepthook = handlers, hook
        root.setLevel(level)
