"""The installation: AllenNLP, which pip cannot always resolve, and the shipped configs."""

import importlib.util
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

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


def install_allennlp() -> list[str]:
    """Install the missing AllenNLP packages without their stale pins, and return their names."""
    missing = [pin for name, pin in PACKAGES.items() if importlib.util.find_spec(name) is None]
    if missing:
        command = [*_installer(), "--no-deps", *missing]
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            raise HierparseError(f"this command failed: {' '.join(command)}")
    return missing


def stop_nltk_download() -> None:
    """allennlp-models downloads NLTK data at every import unless this folder exists."""
    try:
        Path(sys.prefix, "nltk_data/tokenizers/punkt/PY3").mkdir(parents=True, exist_ok=True)
    except PermissionError:
        Path(Path.home(), "nltk_data/tokenizers/punkt/PY3").mkdir(parents=True, exist_ok=True)


def _installer() -> list[str]:
    if importlib.util.find_spec("pip") is not None:
        return [sys.executable, "-m", "pip", "install"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    raise HierparseError("found neither pip nor uv: run `python -m ensurepip`, then try again")
