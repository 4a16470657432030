"""Wrote fixtures/stored/. Add to that folder when a format changes, and replace nothing in it.

python -m tests.stored.make FOLDER
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from hierparse import Parser
from hierparse.inference.archives import export_archive
from hierparse.modules.bilm.formats import read_bilm
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, TRAIN, train

HERE = Path(__file__).parent
WORDS = ["The", "zebra", "sleeps", "."]


def main(folder, scratch):
    import hierparse.plugin  # noqa: F401

    text, vectors = scratch / "raw.txt", scratch / "vectors.txt"
    text.write_text("".join(" ".join(s.column("form")) + "\n" for s in read_treebank(TRAIN)))
    vectors.write_text("the 1 0 0\ndog 0 2 0\nzebra -1 3 1\n")
    for name in ("bilm", "tagger", "biaffine_parser", "segment_parser"):
        # Relative paths, since an archive keeps its config.
        paths = {"TRAIN_PATH": "raw.txt", "DEV_PATH": "raw.txt"} if name == "bilm" else {}
        paths = {"TRAIN_PATH": "train.conllu", "DEV_PATH": "dev.conllu"} | paths
        archive = train(HERE / "tiny.jsonnet", Path(name), {}, MODEL=name, **paths)
        shutil.copy(archive, folder / f"{name}.tar.gz")
    np.savetxt(folder / "bilm.txt", read_bilm(folder / "bilm.tar.gz").embed([WORDS])[0][-1], "%.6f")
    export_archive(folder / "biaffine_parser.tar.gz", folder / "export.hierparse", int8=True)
    for model in [folder / "export.hierparse", *folder.glob("*er.tar.gz")]:
        expected = folder / f"{model.name.partition('.')[0]}.conllu"
        write_treebank(Parser.load(model).annotate(read_treebank(DEV)), expected)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        for fixture in (TRAIN, DEV):
            shutil.copy(fixture, scratch)
        os.chdir(scratch)
        main(target, Path(scratch))
