"""Feeds the readers arbitrary bytes. Each must refuse them, or write what reads back the same.

pip install atheris
python scripts/fuzz_readers.py -max_total_time=60
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hierparse"]):
    from hierparse.errors import InputError
    from hierparse.files.vectors import read_vectors
    from hierparse.inference.reader import InputReader
    from hierparse.tokenization.choice import Tokenizers
    from hierparse.treebank.conll import read_treebank, write_treebank
    from hierparse.treebank.trees import tree_faults

FORMATS = [None, "conllu", "tokens", "text", "vectors"]
# Random bytes would seldom make ten columns.
SHORTHAND = {b"~": b"\t_" * 4, b"^": b"\n1\t", b"`": b"\t_" * 8 + b"\n"}


def read_and_write(data: bytes) -> None:
    kind, content = FORMATS[data[0] % len(FORMATS) if data else 0], data[1:]
    for short, long in SHORTHAND.items():
        content = content.replace(short, long)
    source.write_bytes(content)
    try:
        if kind == "vectors":
            read_vectors(source)
            return
        sentences = list(InputReader(Tokenizers()).read([source], kind, "en"))
    except InputError:
        return
    write_treebank(sentences, copy)
    assert list(read_treebank(copy)) == sentences
    for sentence in sentences:
        list(tree_faults(sentence))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, copy = Path(folder, "source"), Path(folder, "copy")
        atheris.Setup(sys.argv, read_and_write)
        atheris.Fuzz()
