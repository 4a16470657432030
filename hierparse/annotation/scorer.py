"""What archives and exports have in common, and how either annotates any number of sentences."""

import logging
from collections.abc import Iterator, Sequence
from typing import Protocol

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.options import PLAIN, Options
from hierparse.annotation.scores import Scores
from hierparse.errors import HierparseError
from hierparse.treebank.sentence import Sentence


class Scorer(Protocol):
    @property
    def annotator(self) -> Annotator: ...

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        """Batch by batch, the positions and scores of the sentences that have words."""
        ...


def require_probabilities(scorer: Scorer, options: Options) -> None:
    """Refuse a tagger, and warn of a parser that has not been calibrated, if the options care."""
    if options.needs_probabilities and scorer.annotator.relations is None:
        raise HierparseError("confidence, minimum risk and k best need a parser as the last model")
    if options.needs_probabilities and scorer.annotator.temperatures is None:
        logging.getLogger("hierparse").warning(
            "This model's probabilities are not calibrated; run `hierparse calibrate` on it."
        )


def annotate_with(
    scorer: Scorer, sentences: Sequence[Sentence], options: Options = PLAIN
) -> list[Sentence]:
    options.refuse_too_long(sentences, scorer.annotator.decoder)
    results = list(sentences)
    for batch, scores in scorer.score(sentences):
        annotated = scorer.annotator.annotate([sentences[k] for k in batch], scores, options)
        for position, result in zip(batch, annotated, strict=True):
            results[position] = result
    return results
