"""A table of one-sentence rows against the same sentences as one text, as whole processes.

OMP_NUM_THREADS=1 python -m benchmarks.speed.rows DATA
"""

import csv
import itertools
import sys
import tempfile
from pathlib import Path

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.process import usage_of
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text

ROWS = 100_000


def write_table(sentences: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        rows = ([f"post{k}", text, 1900 + k % 100] for k, text in enumerate(sentences))
        csv.writer(stream).writerows([["id", "text", "year"], *rows])


def main(data: Path, folder: Path) -> None:
    treebank = read_treebank(data / "treebanks/en_ewt/train.conllu")
    texts = [running_text([sentence]).strip() for sentence in treebank]
    sentences = list(itertools.islice(itertools.cycle(texts), ROWS))
    (folder / "text.txt").write_text(" \n".join(sentences), "utf-8")
    write_table(sentences, folder / "rows.csv")
    write_table(sentences[: ROWS // 10], folder / "tenth.csv")
    columns = "--text-column", "text", "--id-column", "id"
    usages = {
        "tenth": usage_of("hierparse", "parse", folder / "tenth.csv", *columns),
        "text": usage_of("hierparse", "parse", folder / "text.txt"),
        "rows": usage_of("hierparse", "parse", folder / "rows.csv", *columns),
    }
    for name in ("tenth", "rows"):
        table, output = folder / f"{name}.csv", folder / "words.parquet"
        usages[f"{name}_to_parquet"] = usage_of("hierparse", "parse", table, *columns, "-o", output)
    seconds = {name: round(used.ru_utime + used.ru_stime, 1) for name, used in usages.items()}
    result = {
        "processor_seconds": seconds,
        "megabytes": {name: used.ru_maxrss // 1024 for name, used in usages.items()},
        "ratio": round(seconds["text"] / seconds["rows"], 2),
        "parquet_ratio": round(seconds["rows_to_parquet"] / seconds["rows"], 2),
    }
    save_result("speed_rows", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
