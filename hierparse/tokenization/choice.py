"""Chooses between a model's own tokenizer and spaCy's rules."""

import functools
import logging
from typing import Any

from hierparse.errors import HierparseError, blaming
from hierparse.tokenization.contract import Tokenizer
from hierparse.tokenization.guards import GuardedTokenizer
from hierparse.tokenization.rules import guarded_rules

TOKENIZERS = ("model", "rules")


ASSUMED_LANGUAGE = "en"


class Tokenizers:
    """settings: of the model's own tokenizer, if it has one.
    is_english: whether the model is known to be English, so that assuming so needs no warning,
        and naming another language asks for that language's rules.
    """

    def __init__(self, settings: dict[str, Any] | None, is_english: bool = False) -> None:
        self.settings = settings
        self._is_english = is_english
        self._should_warn = not is_english

    def __getstate__(self) -> dict[str, Any]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return {name: value for name, value in vars(self).items() if name != "_own"}

    def choose(self, language: str | None, tokenizer: str) -> str | None:
        """The language whose rules apply, or None for the model's own tokenizer."""
        require_tokenizer_name(tokenizer)
        is_foreign = self._is_english and language not in (None, "en")
        if tokenizer == "model" and self.settings is not None and not is_foreign:
            return None
        if language is None and self._should_warn:
            self._should_warn = False
            cause = (
                "This model has no tokenizer" if tokenizer == "model" else "No language is named"
            )
            logging.getLogger("hierparse").warning(
                f"{cause}, so raw text is split by the rules for English. "
                "Name its language with --language, or language= in Python."
            )
        return ASSUMED_LANGUAGE if language is None else language

    def load(self, choice: str | None) -> Tokenizer:
        return self._own if choice is None else guarded_rules(choice)

    @functools.cached_property
    def _own(self) -> Tokenizer:
        from hierparse.tokenization.trained.runtime import TrainedTokenizer  # slow to import

        assert self.settings is not None
        with blaming("<model>", "its tokenizer is damaged"):
            return GuardedTokenizer(TrainedTokenizer.from_settings(self.settings))


def require_tokenizer_name(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        raise HierparseError(f"the tokenizer {tokenizer!r} is not one of {TOKENIZERS}")
