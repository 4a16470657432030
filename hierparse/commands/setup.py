"""Installs what training needs, which pip cannot resolve from AllenNLP's own pins."""

import importlib.util
import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from hierparse.errors import HierparseError

PACKAGES = {"allennlp": "allennlp==2.10.1", "allennlp_models": "allennlp-models==2.10.1"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Works in pip and uv environments, and is harmless to repeat."


def run(arguments: Namespace) -> None:
    stop_nltk_download()
    installed = install_training_extra() + install_allennlp()
    check_torchvision()
    note = f"Installed {', '.join(installed)}." if installed else "AllenNLP is installed."
    print(note, file=sys.stderr)


def install_training_extra() -> list[str]:
    """Install what is missing of the `train` extra, which holds all others, and return its names.

    A torch that is already there stays, whatever its version, and decides torchvision's.
    """
    needs = _training_extra()
    torch = _installed_version("torch")
    if torch is not None and "torch" in needs:
        needs["torch"] = Requirement(f"torch=={torch}")
        needs["torchvision"] = Requirement("torchvision")
    if "allennlp" in needs:
        # Its own pins need this. The extra cannot say so, as py3langid asks for numpy 2, though it
        # runs on either.
        needs["numpy"] = Requirement("numpy<2")
    missing = [name for name, need in needs.items() if not _is_met(need)]
    if missing:
        # All are named, so that no new package moves an installed one past its cap.
        _install(*(str(need).partition(";")[0] for need in needs.values()))
    return missing


def check_torchvision() -> None:
    """AllenNLP imports it, and it loads only beside the build of torch that it was made for."""
    if subprocess.run([sys.executable, "-c", "import torchvision"], capture_output=True).returncode:
        raise HierparseError(
            f"torchvision {_installed_version('torchvision')} does not load beside your torch "
            f"{_installed_version('torch')}, and AllenNLP imports it: run `pip uninstall "
            "torchvision`, then install it from the package index that your torch came from"
        )


def install_allennlp() -> list[str]:
    """Install the missing AllenNLP packages without their stale pins, and return their names."""
    missing = [pin for name, pin in PACKAGES.items() if importlib.util.find_spec(name) is None]
    if missing:
        _install("--no-deps", *missing)
    return missing


def stop_nltk_download() -> None:
    """allennlp-models downloads NLTK data at every import unless this folder exists."""
    try:
        Path(sys.prefix, "nltk_data/tokenizers/punkt/PY3").mkdir(parents=True, exist_ok=True)
    except PermissionError:
        Path(Path.home(), "nltk_data/tokenizers/punkt/PY3").mkdir(parents=True, exist_ok=True)


def _training_extra() -> dict[str, Requirement]:
    return {
        need.name: need
        for need in map(Requirement, metadata.requires("hierparse") or [])
        if need.marker
        and need.marker.evaluate({"extra": "train"})
        and not need.marker.evaluate({"extra": ""})
    }


def _is_met(need: Requirement) -> bool:
    version = _installed_version(need.name)
    return version is not None and need.specifier.contains(version, prereleases=True)


def _installed_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _install(*arguments: str) -> None:
    command = [*_installer(), *arguments]
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        raise HierparseError(f"this command failed: {shlex.join(command)}")


def _installer() -> list[str]:
    if importlib.util.find_spec("pip") is not None:
        return [sys.executable, "-m", "pip", "install"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    raise HierparseError("found neither pip nor uv: run `python -m ensurepip`, then try again")
