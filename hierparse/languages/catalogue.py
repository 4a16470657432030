"""The bundled models and their languages, known without opening a model.

`bundled/models.json` has a row for each model, and a language goes to the first that fits it. A
row without a `language` fits all. The first row also parses text whose language is not named.
"""

import functools
import json
import lzma
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hierparse.files import PathLike
from hierparse.files.model_archive import CONFIG, stored_model
from hierparse.languages.detection import Detector

FOLDER = Path(__file__).parents[1] / "bundled"
LANGUAGE_LIST, WORD_LISTS = FOLDER / "languages.json", FOLDER / "common_words.json.xz"
MODEL_LIST, CASE_LABELS = FOLDER / "models.json", FOLDER / "case_labels.json"


class BundledModel(NamedTuple):
    name: str
    export: Path
    language: str | None = None

    @property
    def archive(self) -> Path:
        """The same model for fine-tuning, which an export cannot do. Only some have one."""
        return self.export.with_suffix(".tar.gz")


MODELS = {
    row["name"]: BundledModel(export=FOLDER / f"{row['name']}.hierparse", **row)
    for row in json.loads(MODEL_LIST.read_bytes())
}
DEFAULT_MODEL = next(iter(MODELS))
DEFAULT_LANGUAGE: str = MODELS[DEFAULT_MODEL].language or ""
MODEL_OF_ALL_LANGUAGES = next(name for name, model in MODELS.items() if model.language is None)


def model_for(language: str, among: Sequence[BundledModel] = ()) -> BundledModel:
    """The model for a language's code. It is one of those `among`, if any of them fits."""
    fitting = (None, language or DEFAULT_LANGUAGE)
    return next(model for model in [*among, *MODELS.values()] if model.language in fitting)


def bundled_model(name: PathLike) -> BundledModel | None:
    """The model that this name stands for, unless the working folder has one of that name."""
    is_own = name in MODELS and (Path(name).is_file() or Path(name, CONFIG).exists())
    return None if is_own or name not in MODELS else MODELS[str(name)]


def find_model(name: PathLike) -> Path:
    """The file or folder of a model that is named as users may name it."""
    return bundled.export if (bundled := bundled_model(name)) else stored_model(name)


@functools.cache
def bundled_languages() -> list[dict[str, Any]]:
    """A row for each language, with its `code`, its `name` and its treebank's training `words`.

    `models` has the test scores of each model that parses it, and `scores` those of the first,
    which is the default. A language that is parsed by transfer has neither words nor scores.
    """
    rows = json.loads(LANGUAGE_LIST.read_bytes())
    return [row | {"scores": next(iter(row["models"].values()))} for row in rows]


def codes(trained: bool) -> list[str]:
    """The languages that have a treebank, or else those that are parsed by transfer."""
    return [row["code"] for row in bundled_languages() if bool(row["words"]) == trained]


def word_lists() -> dict[str, list[str]]:
    """The common words of each language that has a treebank, the most frequent first."""
    return dict(json.loads(lzma.decompress(WORD_LISTS.read_bytes())))


@functools.cache
def detector() -> Detector:
    return Detector(word_lists(), codes(trained=False))
