"""Feeds the readers arbitrary bytes. Each must refuse them, or write what reads back the same.

pip install atheris
python scripts/fuzz_readers.py -max_total_time=60 -max_len=10000 -timeout=5
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hierparse"]):
    from hierparse.errors import InputError
    from hierparse.files.vectors import read_vectors
    from hierparse.inference.reader import InputReader
    from hierparse.reading.lexicons import read_lexicon
    from hierparse.tokenization.choice import Tokenizers
    from hierparse.treebank.conll import read_treebank, write_treebank
    from hierparse.treebank.trees import tree_faults

FORMATS = [
    None,
    "conllu",
    "tokens",
    "text",
    "markdown",
    "csv",
    "tsv",
    "jsonl",
    "vectors",
    "lexicon",
]
TABLE_STARTS = {"csv": b"id,text\n", "tsv": b"id\ttext\n", "jsonl": b'{"text": '}
# Random bytes would seldom make ten columns.
SHORTHAND = {b"~": b"\t_" * 4, b"^": b"\n1\t", b"`": b"\t_" * 8 + b"\n"}


def read_and_write(data: bytes) -> None:
    kind, content = FORMATS[data[0] % len(FORMATS) if data else 0], data[1:]
    for short, long in SHORTHAND.items():
        content = content.replace(short, long)
    source.write_bytes(TABLE_STARTS.get(kind, b"") + content)
    try:
        if kind in ("vectors", "lexicon"):
            (read_vectors if kind == "vectors" else read_lexicon)(source)
            return
        column = "text" if kind in TABLE_STARTS else None
        sentences = list(InputReader(Tokenizers()).read([source], kind, "en", text_column=column))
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
