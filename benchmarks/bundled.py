"""Makes the bundled model and its archive from the row settled_ewt, and scores it.

python -m benchmarks.bundled DATA bundle score
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import torch

from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import RUNS, commit, save_result
from hierparse import Parser
from hierparse.data.tensor_files import read_tensors
from hierparse.inference.archives import export_archive
from hierparse.inference.model_file import open_models
from hierparse.languages.catalogue import MODELS
from hierparse.tokenization.trained.inventory import Inventory

RUN, FIRST_ROUND = RUNS / "settled_ewt", RUNS / "distilled_ewt/first_round.tar.gz"
ABOUT = {
    "language": "en",
    "licence": "CC BY-SA 4.0",
    "note": "Trained on UD English-EWT 2.16 and on openly licensed text; see MODEL_CARD.md.",
}


def write_archive() -> None:
    """The run's archive with the first round's tokenizer, and weights of half the size."""
    with open_models([RUN, FIRST_ROUND]) as (parser, first):
        path = parser.unpacked.weights
        weights = read_tensors(path).items()
        torch.save(
            {name: w.bfloat16() if w.is_floating_point() else w for name, w in weights}, path
        )
        # Reading the inventory leaves out the addresses that release 0.2 kept in it.
        inventory = Inventory.from_settings(first.record.tokenizer["inventory"])
        tokenizer = first.record.tokenizer | {"inventory": asdict(inventory)}
        record = replace(parser.record, tokenizer=tokenizer, about=parser.record.about | ABOUT)
        parser.save_with(record, MODELS["english"].archive)


def bundle(_: Path) -> None:
    write_archive()
    export_archive(MODELS["english"].archive, MODELS["english"].export, int8=True)


def score(data: Path) -> None:
    test = data / "treebanks/en_ewt_2.16/test.conllu"
    sizes = {
        path.name: path.stat().st_size / 1e6
        for path in (MODELS["english"].export, MODELS["english"].archive)
    }
    result = {"commit": commit(), "megabytes": {name: round(mb, 1) for name, mb in sizes.items()}}
    parser = Parser.load(MODELS["english"].export)
    result["gold_words"] = score_from_words(parser, test, RUN)
    result["raw_text"] = score_from_text(parser, test, RUN)
    save_result("bundled", result)


if __name__ == "__main__":
    for step in sys.argv[2:]:
        {"bundle": bundle, "score": score}[step](Path(sys.argv[1]))
