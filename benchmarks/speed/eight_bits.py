"""What `--int8` costs an archive, on a test set, and whether batches change its output.

python -m benchmarks.speed.eight_bits NAME ARCHIVE TEST
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.raw_text import score_from_text
from benchmarks.records import commit, hardware, save_result
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.inference.archives import export_archive
from hierparse.treebank.conll import read_treebank


def measure(archive: Path, test: Path, int8: bool, folder: Path) -> dict[str, float]:
    export_archive(archive, export := folder / "model.hierparse", int8)
    parser, gold = Parser.load(export), list(read_treebank(test))
    batched = list(parser.annotate(gold))
    return {
        "LAS": round(evaluate(gold, batched)["LAS"], 2),
        "LAS_from_text": score_from_text(parser, test, folder)["LAS"],
        "differing_alone": sum(
            list(parser.annotate([given])) != [result]
            for given, result in zip(gold, batched, strict=True)
        ),
        "sentences": len(gold),
        "megabytes": round(export.stat().st_size / 1e6, 1),
    }


def main(name: str, archive: Path, test: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        floats, int8 = (measure(archive, test, int8, Path(folder)) for int8 in (False, True))
    result = {"commit": commit(), "hardware": hardware(), "floats": floats, "int8": int8}
    save_result(f"int8_{name}", result)


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
