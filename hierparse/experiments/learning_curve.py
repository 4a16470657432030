"""Scores against the size of the training set (Liu et al., Figure 8)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import HierparseError
from hierparse.evaluation.scores import evaluate
from hierparse.experiments.training import train_once
from hierparse.files import PathLike
from hierparse.inference.archives import load_predictor
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sampling import sample_sentences
from hierparse.treebank.sentence import Sentence

PAPER_PERCENTS = (0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 100.0)


def learning_curves(
    configs: Sequence[PathLike],
    train: PathLike,
    dev: PathLike,
    test: PathLike,
    folder: PathLike,
    percents: Sequence[float] = PAPER_PERCENTS,
    seed: int = 0,
    overrides: str = "",
    full_models: Sequence[PathLike] = (),
) -> dict[str, list[dict[str, Any]]]:
    """Train every config on the same nested samples, and return each one's scores on `test`.

    `full_models` has an archive for each config that stands in for its run on 100 percent.
    Each point leaves its `train.conllu` and its `predicted.conllu` in `folder/CONFIG/PERCENT`.
    """
    if not all(0 < percent <= 100 for percent in percents):
        raise HierparseError(f"percentages must be above 0 and at most 100: {list(percents)}")
    if full_models and len(full_models) != len(configs):
        raise HierparseError(f"{len(configs)} configs need {len(configs)} full models, or none")
    whole, held_out, gold = (list(read_treebank(path)) for path in (train, dev, test))
    curves: dict[str, list[dict[str, Any]]] = {name: [] for name in files.short_names(configs)}
    for percent in sorted(set(percents)):
        sample = sample_sentences(whole, percent / 100, seed)
        for number, (name, points) in enumerate(curves.items()):
            place = Path(folder, name, f"{percent:g}")
            if full_models and percent == 100:
                archive = full_models[number]
                write_treebank(sample, place / "train.conllu")
            else:
                archive = train_once(configs[number], sample, held_out, place, overrides)
            size = {"percent": percent, "training_words": sum(map(len, sample))}
            points.append(size | _score(archive, gold, sample, place / "predicted.conllu"))
    return curves


def _score(
    archive: PathLike, gold: list[Sentence], train: list[Sentence], output: Path
) -> dict[str, Any]:
    """A metric is None if the model does not predict its columns."""
    predictor = load_predictor(archive)
    predicted = predictor.annotate(gold)
    write_treebank(predicted, output)
    scores = evaluate(gold, predicted, train)
    reported = predictor.model.scores.metrics

    def headline(group: dict[str, Any]) -> dict[str, Any]:
        return {m: group[m] if m in reported else None for m in ("UPOS", "UAS", "LAS")}

    return headline(scores) | {group: headline(scores[group]) for group in ("known", "unknown")}
