"""Raw text to time parsers on."""

import random
from collections.abc import Iterator
from pathlib import Path

from hierparse import files
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text
from hierparse.treebank.streams import in_batches

WEB = "treebanks/en_ewt_2.16/train.conllu"
FICTION, WIKIPEDIA = "raw/en_fiction.txt.xz", "raw/languages/en_names.txt.xz"
GERMAN, FRENCH, SPANISH = (f"raw/languages/{code}.txt.xz" for code in ("de", "fr", "es"))


def texts(path: Path, words: int) -> Iterator[str]:
    """Texts of about so many words between spaces. No paragraph is in two of them."""
    if path.suffix == ".conllu":
        paragraphs = running_text(read_treebank(path)).strip().split("\n\n")
    else:
        paragraphs = [line for _, line in files.read_lines(path)]
    random.Random(0).shuffle(paragraphs)
    return map("\n\n".join, in_batches(paragraphs, lambda text: len(text.split()), words))
