"""`allennlp train` as a step that can be repeated."""

import hashlib
import json
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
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

    A folder that was begun with another config or other data is refused.
    """
    import_plugins()
    from allennlp.commands.train import train_model
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError

    folder = folder.resolve()
    run, data = folder / "run", {"TRAIN_PATH": train, "DEV_PATH": dev}
    if not Path(config).is_file():
        raise InputError(config, None, "no such config; `hierparse configs DIR` writes ours")
    try:
        params = Params.from_file(config, overrides, {name: name for name in data})
    except (RuntimeError, ValueError) as error:
        raise InputError(config, None, str(error).strip().splitlines()[0]) from error
    _claim(folder, params.as_dict(quiet=True), train, dev)
    if (folder / "finished").exists():
        return run / "model.tar.gz"

    paths = {"TRAIN_PATH": folder / "train.conllu", "DEV_PATH": folder / "dev.conllu"}
    for name, sentences in data.items():
        write_treebank(sentences, paths[name])
    params = Params.from_file(config, overrides, {name: str(path) for name, path in paths.items()})
    can_recover = any(run.glob("training_state_*.th"))
    print(f"{'Recovering' if can_recover else 'Training'} {run}", file=sys.stderr)
    try:
        with own_logging():
            train_model(params, run, recover=can_recover, force=not can_recover)
    except ConfigurationError as error:
        raise InputError(config, None, str(error)) from error
    (folder / "finished").touch()
    return run / "model.tar.gz"


def _claim(
    folder: Path, config: dict[str, object], train: Sequence[Sentence], dev: Sequence[Sentence]
) -> None:
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    texts = ("".join(map(Sentence.to_conllu, sentences)) for sentences in (train, dev))
    digest.update("\n\n".join(texts).encode())
    record = folder / "fingerprint"
    if not record.exists() and any(folder.glob("[!.]*")):
        raise HierparseError(f"{folder} holds other files; choose a new output folder")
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
