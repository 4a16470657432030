"""Chooses between a model's own tokenizer and spaCy's rules."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from hierparse.errors import HierparseError, blaming
from hierparse.languages import ENGLISH, code_of_treebank
from hierparse.tokenization.contract import Token, Tokenizer
from hierparse.tokenization.guards import GuardedTokenizer
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.language_choice import Languages
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.rules import guarded_rules, rules_suiting
from hierparse.treebank.sentence import ANY_LANGUAGE

TOKENIZERS = ("model", "rules")


class Choice(NamedTuple):
    """Which tokenizer splits raw text, and the text's language if that is known."""

    uses_rules: bool
    language: str


class Tokenizers:
    """Of some models, the first that has a tokenizer supplies it. `lexicon` is the user's words."""

    def __init__(self, languages: Languages | None = None, lexicon: Lexicon | None = None) -> None:
        self.languages, self.lexicon = languages or Languages(), lexicon
        self._has_warned = False
        self._own: dict[tuple[int, str], tuple[Tokenizer, KnownWords]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """onnxruntime's sessions cannot be pickled, so a copy opens its own."""
        return vars(self) | {"_own": {}}

    def has_own(self, language: str = ANY_LANGUAGE) -> bool:
        return any(record.tokenizer for record in self.languages.records_for(language))

    def choose(self, language: str, tokenizer: str) -> Choice:
        """For a language that is settled."""
        require_tokenizer_name(tokenizer)
        own = self.languages.own_language(language)
        if tokenizer == "model" and self.has_own(language):
            return Choice(False, own or language)
        if not (language or own or self._has_warned):
            self._has_warned = True
            cause = (
                "This model has no tokenizer" if tokenizer == "model" else "No language is named"
            )
            logging.getLogger("hierparse").warning(
                f"{cause}, so raw text is split by the rules for English. "
                "Name its language with --language, or language= in Python."
            )
        return Choice(True, language)

    def load(self, choice: Choice) -> Tokenizer:
        code = code_of_treebank(choice.language)
        if choice.uses_rules:
            own = self.languages.own_language(choice.language) or ENGLISH
            return guarded_rules(code or rules_suiting(own), self.lexicon)
        records = self.languages.records_for(choice.language)
        # All languages that have none of their own in a record share one.
        has_own = any(choice.language in record.languages for record in records)
        key = id(records[0]), choice.language if has_own else ANY_LANGUAGE
        if key not in self._own:
            self._own[key] = self._open(choice.language)
        tokenizer, known = self._own[key]
        return GuardedTokenizer(tokenizer, replace(known, language=code or None), self.lexicon)

    def load_each(self, choices: Sequence[Choice]) -> list[Tokenizer]:
        loaded = {choice: self.load(choice) for choice in set(choices)}
        return [loaded[choice] for choice in choices]

    def _open(self, language: str) -> tuple[Tokenizer, KnownWords]:
        from hierparse.tokenization.trained.runtime import TrainedTokenizer  # slow to import

        record = next(record for record in self.languages.records_for(language) if record.tokenizer)
        with blaming("<model>", "its tokenizer is damaged"):
            # A language whose treebank gave no spacing has none of its own.
            settings = record.of_language(language).tokenizer or record.tokenizer
            assert settings is not None
            tokenizer = TrainedTokenizer.from_settings(settings)
            return tokenizer, tokenizer.known_words()


def tokenize_each(tokenizers: Sequence[Tokenizer], texts: Sequence[str]) -> list[list[Token]]:
    """Each text by its own tokenizer. The texts of one go together."""
    found = {
        tokenizer: iter(
            tokenizer.tokenize(
                [t for t, its in zip(texts, tokenizers, strict=True) if its is tokenizer]
            )
        )
        for tokenizer in dict.fromkeys(tokenizers)
    }
    return [next(found[tokenizer]) for tokenizer in tokenizers]


def require_tokenizer_name(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        raise HierparseError(f"the tokenizer {tokenizer!r} is not one of {TOKENIZERS}")
