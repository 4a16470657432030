"""Judges each sentence of a treebank with a model that has not learned it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hierparse.errors import HierparseError
from hierparse.experiments.training import train_once
from hierparse.files import PathLike
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sampling import hold_out
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import tree_faults


def folds_of(sentences: Sequence[Sentence], folds: int) -> Iterator[slice]:
    """Runs of neighbouring sentences."""
    if not 2 <= folds <= len(sentences):
        raise HierparseError(f"cannot cut {len(sentences)} sentences into {folds} folds")
    for fold in range(folds):
        yield slice(*(len(sentences) * k // folds for k in (fold, fold + 1)))


def cross_validate(
    config: PathLike, sentences: Sequence[Sentence], folds: int, folder: Path, overrides: str = ""
) -> Iterator[tuple[Sequence[Sentence], Path]]:
    """Each fold, and the archive of a model that has seen no copy of any of its sentences."""
    for number, fold in enumerate(folds_of(sentences, folds), start=1):
        held_out = {tuple(sentence.column("form")) for sentence in sentences[fold]}
        others = [_trainable(s) for s in sentences if tuple(s.column("form")) not in held_out]
        if len(others) < 2:
            raise HierparseError("there are too few different sentences to cross-validate")
        archive = train_once(config, *hold_out(others), folder / f"fold_{number}", overrides)
        yield sentences[fold], archive


def _trainable(sentence: Sentence) -> Sentence:
    """A treebank under review may have cycles."""
    if any(tree_faults(sentence, several_roots=True, partial=True)):
        return sentence.with_columns({"head": [BLANK] * len(sentence)})
    return sentence
