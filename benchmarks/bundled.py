"""Makes the bundled model and its archive from the rows settled_ewt and tokenizer_ewt.

python -m benchmarks.bundled DATA
"""

import json
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import RUNS, commit, save_result
from hierparse import Parser, files
from hierparse.bundled import BUNDLED_ARCHIVE, BUNDLED_MODEL
from hierparse.inference.archives import export_archive
from hierparse.inference.records import read_model_record
from hierparse.record import ARCHIVE_PATH, Record

RUN, TOKENIZER_RUN = RUNS / "settled_ewt", RUNS / "tokenizer_ewt"
ABOUT = {
    "language": "en",
    "licence": "CC BY-SA 4.0",
    "note": "Trained on UD English-EWT 2.16 and on openly licensed text; see MODEL_CARD.md.",
}


def write_archive() -> None:
    """The run's archive at half the size, and without the paths of its training."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files.extract_archive(RUN / "model.tar.gz", folder)
        _halve(folder / "weights.th")
        _drop_paths(folder / "config.json")
        (folder / ARCHIVE_PATH).write_text(_record().to_line() + "\n", encoding="utf-8")
        with tarfile.open(BUNDLED_ARCHIVE, "w:gz") as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=_without_owner)


def _record() -> Record:
    parser, tokenizer = (read_model_record(run / "model.tar.gz") for run in (RUN, TOKENIZER_RUN))
    scores = parser.about["scores"] | tokenizer.about["scores"]
    about = parser.about | ABOUT | {"scores": scores}
    return replace(parser, tokenizer=tokenizer.tokenizer, about=about)


def _halve(path: Path) -> None:
    weights = torch.load(path, weights_only=True)
    halved = {name: w.bfloat16() if w.is_floating_point() else w for name, w in weights.items()}
    torch.save(halved, path)


def _drop_paths(path: Path) -> None:
    config = json.loads(path.read_bytes())
    config |= {"train_data_path": "train.conllu", "validation_data_path": "dev.conllu"}
    for part in ("dataset_reader", "validation_dataset_reader", "vocabulary", "model"):
        config[part]["pretrained_file"] = "distilled.tar.gz"
    path.write_text(json.dumps(config, indent=1), encoding="utf-8")


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main(data: Path) -> None:
    write_archive()
    export_archive(BUNDLED_ARCHIVE, BUNDLED_MODEL, int8=True)
    test = data / "treebanks/en_ewt_2.16/test.conllu"
    sizes = {path.name: path.stat().st_size / 1e6 for path in (BUNDLED_MODEL, BUNDLED_ARCHIVE)}
    result = {"commit": commit(), "megabytes": {name: round(mb, 1) for name, mb in sizes.items()}}
    parser = Parser.load(BUNDLED_MODEL)
    result["gold_words"] = score_from_words(parser, test, RUN)
    result["raw_text"] = score_from_text(parser, test, RUN)
    save_result("bundled", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
