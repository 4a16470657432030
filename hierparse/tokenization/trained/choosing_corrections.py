"""Finds the corrections that go against a treebank's conventions."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from hierparse.record import Settings
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.corrections.steps import GUARANTEED, LEFT_OUT, STEPS
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import as_written, has_spacing
from hierparse.treebank.sentence import Sentence

# One misplaced boundary spoils three spans. A correction also serves kinds of text that a treebank
# lacks, so it must misplace two boundaries more than it mends.
_LEAST_HARM = 5


class _Remembering:
    """Runs the network once for all trials."""

    def __init__(self, tokenizer: TrainedTokenizer) -> None:
        self._tokenize = functools.cache(tokenizer.tokenize)

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        return list(map(list, self._tokenize(tuple(texts))))


def with_chosen_corrections(
    settings: Settings, dev: Sequence[Sentence], language: str, scores: SpanScores
) -> Settings:
    """A tokenizer's settings with the steps that harm dev left out. `scores` gets its result.

    The most harmful step goes, and the rest are tried again. Steps that a fine-tuned tokenizer
    left out before stay out.
    """
    if not has_spacing(dev):
        return settings
    tokenizer, written = TrainedTokenizer.from_settings(settings), as_written(dev)
    network, known = _Remembering(tokenizer), replace(tokenizer.known_words(), language=language)

    def errors_without(names: list[str]) -> int:
        trial = SpanScores()
        trial.add(CorrectedTokenizer(network, known, left_out=names), written)
        return trial.errors("Words") + trial.errors("Sentences")

    left_out = list(settings.get(LEFT_OUT, ()))
    while others := [name for name in STEPS if name not in {*GUARANTEED, *left_out}]:
        errors = {name: errors_without([*left_out, name]) for name in others}
        worst = min(errors, key=errors.__getitem__)
        if errors_without(left_out) - errors[worst] < _LEAST_HARM:
            break
        left_out.append(worst)
    scores.add(CorrectedTokenizer(network, known, left_out=left_out), written)
    return settings | {LEFT_OUT: left_out}
