"""Chooses between a model's own tokenizer and spaCy's rules."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hierparse.errors import HierparseError, blaming
from hierparse.languages.choice import Languages
from hierparse.languages.names import ENGLISH, code_of_treebank
from hierparse.languages.recent import RecentLanguages
from hierparse.text.tokens import Token, Tokenizer
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.corrections.steps import LEFT_OUT
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.rules import corrected_rules, rules_suiting
from hierparse.treebank.sentence import ANY_LANGUAGE

TOKENIZERS = ("model", "rules")

# A trained tokenizer, the words that it knows, and the corrections that it leaves out.
_Opened = tuple[Tokenizer, KnownWords, list[str]]


class Choice(NamedTuple):
    """Which tokenizer splits raw text, and the text's language if that is known."""

    uses_rules: bool
    language: str


class Tokenizers:
    """The first model that has a tokenizer supplies it. `lexicon` is the user's words."""

    def __init__(self, languages: Languages | None = None, lexicon: Lexicon | None = None) -> None:
        self.languages, self.lexicon = languages or Languages(), lexicon
        self._has_warned = False
        self._own: RecentLanguages[_Opened] = RecentLanguages()

    def has_own(self, language: str = ANY_LANGUAGE) -> bool:
        return any(record.tokenizer for record in self.languages.records_for(language))

    def choose(self, language: str, tokenizer: str) -> Choice:
        """`language` must have been resolved already."""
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
            return corrected_rules(code or rules_suiting(own), self.lexicon)
        records = self.languages.records_for(choice.language)
        # All languages that have no tokenizer of their own in a record share one.
        has_own = any(choice.language in record.languages for record in records)
        key = choice.language if has_own else str(id(records[0]))
        tokenizer, known, left_out = self._own.get(key, lambda _: self._open(choice.language))
        return CorrectedTokenizer(tokenizer, replace(known, language=code), self.lexicon, left_out)

    def tokenize(self, choices: Sequence[Choice], texts: Sequence[str]) -> list[list[Token]]:
        """Splits each text with its chosen tokenizer. The texts of one choice go together."""
        found = {}
        for choice in dict.fromkeys(choices):
            its_texts = [text for text, its in zip(texts, choices, strict=True) if its == choice]
            found[choice] = iter(self.load(choice).tokenize(its_texts))
        return [next(found[choice]) for choice in choices]

    def _open(self, language: str) -> _Opened:
        from hierparse.tokenization.trained.runtime import TrainedTokenizer  # slow to import

        record = next(record for record in self.languages.records_for(language) if record.tokenizer)
        with blaming("<model>", "its tokenizer is damaged"):
            # A language whose treebank gave no spacing has none of its own.
            settings = record.of_language(language).tokenizer or record.tokenizer
            assert settings is not None
            tokenizer = TrainedTokenizer.from_settings(settings)
            return tokenizer, tokenizer.known_words(), settings.get(LEFT_OUT, [])


def require_tokenizer_name(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        raise HierparseError(f"the tokenizer {tokenizer!r} is not one of {TOKENIZERS}")
