"""An encoder's original files, from a folder, from the hub's cache, or from the hub itself."""

import hashlib
import logging
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants

from hierparse.errors import Unavailable

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
FOLDER_VARIABLE = "HIERPARSE_ENCODER"

_BY_HAND = f"put its {WEIGHTS} and {TOKENIZER} in a folder and name that in {FOLDER_VARIABLE}"
_NOTHING_LEFT_TO_SEND = 416


def assets_folder() -> Path:
    """AllenNLP's own pins bring a client from before the hub's cache had this part."""
    assets = getattr(constants, "HF_ASSETS_CACHE", None) or f"{constants.hf_cache_home}/assets"
    return Path(assets, "hierparse")


def at_hand(source: str, revision: str | None) -> Path | None:
    """The encoder's folder, if it needs no download."""
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import try_to_load_from_cache  # slow to import

    try:
        paths = [try_to_load_from_cache(source, n, revision=revision) for n in (TOKENIZER, WEIGHTS)]
    except ValueError:  # it is no name on the hub
        return None
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def download(source: str, revision: str | None, megabytes: int | None = None) -> Path:
    """Downloads what is missing of the encoder into a folder of ours, and returns that.

    The hub's own `hf_hub_download` would begin an interrupted file again, and leave the old part.
    """
    key = hashlib.sha256(f"{source}@{revision}".encode()).hexdigest()[:32]
    folder = assets_folder() / f"{key}.download"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(exist_ok=True)
            _complete(folder / TOKENIZER, source, revision)
            if not (folder / WEIGHTS).exists():
                size = f" ({megabytes:,} MB)" if megabytes is not None else ""
                logging.getLogger("hierparse").warning(
                    f"Downloading the encoder {source}{size} from the Hugging Face hub. "
                    "This happens once."
                )
            _complete(folder / WEIGHTS, source, revision)
    except Exception as error:  # the hub's client raises those of its HTTP library too
        raise Unavailable(f"{source}: {_cause(error)}") from error
    return folder


def cannot_keep(error: OSError) -> str:
    return (
        f"the encoder cannot be kept in {assets_folder()} ({error.strerror}); "
        "make room there, or name another place in HF_HOME"
    )


def _complete(path: Path, source: str, revision: str | None) -> None:
    from huggingface_hub.file_download import hf_hub_url, http_get
    from huggingface_hub.utils import build_hf_headers

    if path.exists():
        return
    part, url = path.with_suffix(".part"), hf_hub_url(source, path.name, revision=revision)
    try:
        with part.open("ab") as stream:
            http_get(url, stream, resume_size=stream.tell(), headers=build_hf_headers())
    except Exception as error:
        if _status_of(error) != _NOTHING_LEFT_TO_SEND:
            raise
    part.replace(path)


def _status_of(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: Exception) -> str:
    status, failed = _status_of(error), "cannot be downloaded from the Hugging Face hub"
    if status == 429 or (status or 0) >= 500:
        state = "has had too many requests" if status == 429 else "is out of order"
        return f"the encoder {failed}, which {state} ({status}). Try again later, or {_BY_HAND}"
    if status or isinstance(error, ValueError):
        return (
            f"the encoder is no folder, and {failed}, which does not give it out "
            f"({status or 'that is no name there'}). Set HF_TOKEN if it is private, or {_BY_HAND}"
        )
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return cannot_keep(error)
    return (
        f"the encoder {failed}, which cannot be reached ({type(error).__name__}). Connect to the "
        f"internet and try again, which goes on with what has arrived, or {_BY_HAND}"
    )
