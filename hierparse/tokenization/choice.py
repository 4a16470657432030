"""Chooses between a model's own tokenizer and spaCy's rules."""

import functools
import logging
from dataclasses import replace
from typing import Any, NamedTuple

from hierparse.errors import HierparseError, blaming
from hierparse.tokenization.contract import Tokenizer
from hierparse.tokenization.guards import GuardedTokenizer
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.rules import guarded_rules

TOKENIZERS = ("model", "rules")


ASSUMED_LANGUAGE = "en"


class Choice(NamedTuple):
    """Which tokenizer splits raw text, and the text's language if that is known."""

    uses_rules: bool
    language: str | None


class Tokenizers:
    """settings: of the model's own tokenizer, if it has one.
    is_english: whether the model is known to be English, so that assuming so needs no warning,
        and naming another language asks for that language's rules.
    language: that of the model's own tokenizer, if its record names one.
    lexicon: the user's own words.
    """

    def __init__(
        self,
        settings: dict[str, Any] | None,
        is_english: bool = False,
        language: str | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.settings, self.lexicon = settings, lexicon
        self._language = language
        self._is_english = is_english
        self._should_warn = not is_english

    def __getstate__(self) -> dict[str, Any]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return {name: value for name, value in vars(self).items() if name != "_own"}

    def choose(self, language: str | None, tokenizer: str) -> Choice:
        require_tokenizer_name(tokenizer)
        is_foreign = self._is_english and language not in (None, "en")
        if tokenizer == "model" and self.settings is not None and not is_foreign:
            return Choice(False, self._language or language)
        if language is None and self._should_warn:
            self._should_warn = False
            cause = (
                "This model has no tokenizer" if tokenizer == "model" else "No language is named"
            )
            logging.getLogger("hierparse").warning(
                f"{cause}, so raw text is split by the rules for English. "
                "Name its language with --language, or language= in Python."
            )
        return Choice(True, language)

    def load(self, choice: Choice) -> Tokenizer:
        if choice.uses_rules:
            return guarded_rules(choice.language or ASSUMED_LANGUAGE, self.lexicon)
        tokenizer, known = self._own
        return GuardedTokenizer(tokenizer, replace(known, language=choice.language), self.lexicon)

    @functools.cached_property
    def _own(self) -> tuple[Tokenizer, KnownWords]:
        from hierparse.tokenization.trained.runtime import TrainedTokenizer  # slow to import

        assert self.settings is not None
        with blaming("<model>", "its tokenizer is damaged"):
            tokenizer = TrainedTokenizer.from_settings(self.settings)
            return tokenizer, tokenizer.known_words()


def require_tokenizer_name(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        raise HierparseError(f"the tokenizer {tokenizer!r} is not one of {TOKENIZERS}")
