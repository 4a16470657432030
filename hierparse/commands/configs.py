import shutil
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from hierparse.errors import InputError
from hierparse.experiments.training import shipped_configs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        help="the folder for default.jsonnet and the other configs",
    )
    parser.add_argument("--force", action="store_true", help="overwrite configs that differ")


def run(arguments: Namespace) -> None:
    root = shipped_configs()
    targets = {path: arguments.folder / path.relative_to(root) for path in root.rglob("*sonnet")}
    for source, target in list(targets.items()):
        if target.exists() and target.read_bytes() == source.read_bytes():
            del targets[source]
        elif target.exists() and not arguments.force:
            raise InputError(target, None, "it differs from the shipped one; --force overwrites it")
    for source, target in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    done = f"Wrote {len(targets)} files to" if targets else "All the configs are already in"
    print(f"{done} {arguments.folder}.", file=sys.stderr)
    if not find_spec("allennlp"):
        print("Training with them needs AllenNLP: run `hierparse setup`.", file=sys.stderr)
