"""Makes the bundled multilingual model, and scores it."""

from benchmarks.records import RUNS
from hierparse.languages.catalogue import MODELS

RUN, TOKENIZERS, TREEBANKS = RUNS / "multilingual", RUNS / "tokenizers", RUNS / "treebanks"
FINISHED = RUN / "finished.tar.gz"  # the whole archive that the bundled files are made of
EXPORT, ARCHIVE = MODELS["multilingual"].export, MODELS["multilingual"].archive


def model_of(language: str) -> str:
    """The model that a figure for many languages is measured with."""
    return "english" if language == "en" else "multilingual"
