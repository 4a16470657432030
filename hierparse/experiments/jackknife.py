"""Tags a training set with taggers that have not seen it, so that a parser meets real errors."""

from collections.abc import Sequence
from pathlib import Path

from hierparse import files
from hierparse.experiments.cross_validation import folds_of
from hierparse.experiments.training import train_once
from hierparse.files import PathLike
from hierparse.inference.parser import Parser
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence


def jackknife(
    config: PathLike,
    train: PathLike,
    dev: PathLike,
    folder: PathLike,
    test: PathLike | None = None,
    folds: int = 5,
    overrides: str = "",
) -> dict[str, Path]:
    """Write each split with predicted tags and its gold trees, and return the paths by split.

    Folds are runs of neighbouring sentences, and each is tagged by a model trained on the others.
    Dev and test are tagged by one trained on all of train, whose path is under `tagger`.
    """
    folder = Path(folder)
    inputs = {"train": train, "dev": dev} | ({} if test is None else {"test": test})
    outputs = {split: folder / f"{split}.conllu" for split in inputs}
    for output in outputs.values():
        files.refuse_overwriting(output, inputs.values())
    splits = {split: list(read_treebank(path)) for split, path in inputs.items()}
    sentences = splits.pop("train")
    tagged = []
    for number, fold in enumerate(folds_of(sentences, folds), start=1):
        others = sentences[: fold.start] + sentences[fold.stop :]
        archive = train_once(config, others, splits["dev"], folder / f"fold_{number}", overrides)
        tagged += retag(Parser.load(archive), sentences[fold])
    write_treebank(tagged, outputs["train"])

    archive = train_once(config, sentences, splits["dev"], folder / "full", overrides)
    tagger = Parser.load(archive)
    for split, held_out in splits.items():
        write_treebank(retag(tagger, held_out), outputs[split])
    return {**outputs, "tagger": archive}


def retag(tagger: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Only the tags change, even if the model also parses."""
    return [
        gold.with_columns({column: predicted.column(column) for column in TAG_COLUMNS})
        for gold, predicted in zip(sentences, tagger.annotate(sentences), strict=True)
    ]
