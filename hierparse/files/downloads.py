"""Local copies of URLs."""

import hashlib
import json
import logging
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path

from hierparse.errors import InputError, needing_extra
from hierparse.files.locations import PathLike, is_url
from hierparse.files.writing import open_output, replacing

_TIMEOUT_SECONDS, _CHUNK_BYTES = 60, 1 << 20


def local_path(path: PathLike) -> Path:
    """The path itself, or the cached download of a URL."""
    if not is_url(url := str(path)):
        return Path(path).expanduser()
    with needing_extra("urls", "reading a URL"):
        import cached_path  # slow to import

    try:
        if url.startswith("http"):
            return _over_http(url, Path(cached_path.get_cache_dir(), "hierparse"))
        with redirect_stdout(sys.stderr):  # for its progress bar
            return Path(cached_path.cached_path(url))
    except OSError as error:
        raise InputError(url, None, f"cannot download it ({error})") from error


def _over_http(url: str, cache: Path) -> Path:
    """One conditional GET. cached-path asks with HEAD, and without an ETag never asks again."""
    import requests  # which comes with cached-path
    from tqdm import tqdm

    copy = cache / hashlib.sha256(url.encode()).hexdigest()
    note = copy.with_suffix(".json")
    conditions = json.loads(note.read_bytes()) if note.exists() and copy.exists() else {}
    try:
        response = requests.get(url, headers=conditions, stream=True, timeout=_TIMEOUT_SECONDS)
    except (requests.ConnectionError, requests.Timeout):
        if not copy.exists():
            raise
        logging.getLogger("hierparse").warning(
            f"{url} cannot be reached, so its last copy is used."
        )
        return copy
    with response:
        response.raise_for_status()
        if response.status_code != requests.codes.not_modified:
            note.unlink(missing_ok=True)
            size = int(response.headers.get("Content-Length", 0)) or None
            bar = tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None, delay=1)
            with bar, replacing(copy) as scratch, scratch.open("wb") as stream:
                for chunk in response.iter_content(_CHUNK_BYTES):
                    bar.update(stream.write(chunk))
            with open_output(note) as text:
                json.dump(_conditions(response.headers), text)
    return copy


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    if "ETag" in headers:
        return {"If-None-Match": headers["ETag"]}
    from email.utils import parsedate_to_datetime  # slow to import

    try:
        changed, now = (parsedate_to_datetime(headers[name]) for name in ("Last-Modified", "Date"))
        # A file can change again within the second that its time names.
        return {"If-Modified-Since": headers["Last-Modified"]} if changed < now else {}
    except (KeyError, ValueError, TypeError):
        return {}
