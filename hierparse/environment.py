"""The installation: what training needs, which pip cannot always resolve, and the configs."""

import importlib.util
import shlex
import shutil
import subprocess
import sys
import warnings
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from hierparse.errors import HierparseError

PACKAGES = {"allennlp": "allennlp==2.10.1", "allennlp_models": "allennlp-models==2.10.1"}
_NOISY = "allennlp|fairscale|google|tarfile"


def require_allennlp() -> None:
    """Call this before importing AllenNLP."""
    if importlib.util.find_spec("allennlp") is None:
        raise HierparseError("this needs AllenNLP, which is not installed: run `hierparse setup`")
    # AllenNLP is archived, so warnings about the calls it makes are nothing a user can act on.
    for category in (DeprecationWarning, FutureWarning):
        warnings.filterwarnings("ignore", category=category, module=_NOISY)
        warnings.filterwarnings("ignore", r"`torch\.(cuda\.amp|jit\.script)", category)
    warnings.filterwarnings("ignore", "pkg_resources is deprecated")


def shipped_configs() -> Path:
    """`training_config/`, which is inside an installed package and beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "training_config"
    return installed if installed.is_dir() else package.parent / "training_config"


def install_training_extra() -> list[str]:
    """Install what is missing of the `train` extra, and return its names.

    A torch that is already there stays, whatever its version, and decides torchvision's.
    """
    needs = _training_extra()
    torch = _installed_version("torch")
    if torch is not None and needs:
        needs |= {"torch": Requirement("torch"), "torchvision": Requirement("torchvision")}
    missing = {name: need for name, need in needs.items() if not _is_met(need)}
    if missing:
        kept = [] if torch is None else [f"torch=={torch}"]
        _install(*(f"{name}{need.specifier}" for name, need in missing.items()), *kept)
    return list(missing)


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
    """It is empty on Python 3.10, where AllenNLP's own pins apply."""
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
