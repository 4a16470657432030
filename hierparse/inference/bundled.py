"""The bundled models as one, in which a text's language chooses the model."""

import functools
import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.network_scores import Scores
from hierparse.errors import HierparseError
from hierparse.files import PathLike
from hierparse.files.locations import BUNDLED
from hierparse.inference.export_runtime import TRANSFORMER_WINDOW_WORDS
from hierparse.inference.model_file import ModelFile, Stage, open_model, open_models
from hierparse.languages import AUTO, ENGLISH, language_code, language_name
from hierparse.record import Record
from hierparse.tokenization.identification import is_clearly_foreign, is_too_short, looks_english
from hierparse.tokenization.language_choice import (
    LanguageChoice,
    Languages,
    likeliest_in,
    untold_in,
)
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

LANGUAGE_LIST = BUNDLED["multilingual"].with_name("languages.json")

_loading = threading.Lock()


def model_for(language: str | None) -> str:
    """The name of the bundled model. That of `auto` is the one that it needs first."""
    if not language or language.lower() in (AUTO, ENGLISH) or language_code(language) == ENGLISH:
        return "english"
    return "multilingual"


def bundled_languages() -> list[dict[str, Any]]:
    """By name, with `code`, training `words` and test `scores`. By transfer means no words."""
    return list(json.loads(LANGUAGE_LIST.read_bytes()))


@functools.cache
def _opened(path: PathLike) -> ModelFile:
    with open_model(path) as export:
        return export


class BundledModels:
    """The installed ones, each opened on first use, unless `saved` has a file in its place."""

    def __init__(self, saved: Mapping[str, PathLike] | None = None) -> None:
        self._saved = {name: _opened.__wrapped__(path) for name, path in (saved or {}).items()}

    def __getitem__(self, name: str) -> ModelFile:
        return self._saved.get(name) or _opened(BUNDLED[name])


class BundledLanguages(Languages):
    def __init__(self, models: BundledModels, default: str | None = None) -> None:
        super().__init__((), default)
        self._models = models

    def records_for(self, language: str) -> Sequence[Record]:
        return [self._models[model_for(language)].record]

    def trained(self) -> list[str]:
        codes = [row["code"] for row in bundled_languages() if row["words"]]
        return sorted(codes, key=lambda code: code != ENGLISH)

    def by_transfer(self) -> Sequence[str]:
        return [row["code"] for row in bundled_languages() if not row["words"]]

    def choice(self, language: str | None, tokenizer: str = "model") -> LanguageChoice:
        if language or self.default:
            return super().choice(language, tokenizer)
        return LanguageChoice(tell=self._require_english)

    def settle(self, name: str, tokenizer: str = "model") -> str:
        if model_for(name) == "english":
            return ENGLISH
        return self.among(self._models["multilingual"].record, name)

    def detect(self, tokenizer: str, sample: str) -> str:
        if looks_english(sample, self._models["english"].record.words):
            return ENGLISH
        record = self._models["multilingual"].record
        return self.settle(untold_in(record, sample) or likeliest_in(record, sample))

    def _require_english(self, sample: str) -> str:
        words = self._models["english"].record.words
        if looks_english(sample, words) or is_too_short(sample, words):
            return ANY_LANGUAGE
        record = self._models["multilingual"].record
        if (code := untold_in(record, sample)) is None and not is_clearly_foreign(sample):
            return ANY_LANGUAGE
        code = code or likeliest_in(record, sample)
        raise HierparseError(
            f"this looks like {language_name(code)}, not English. Name its language, as in "
            f'--language {code} or language="{code}"; `auto` chooses one for each document, '
            f"and `{ENGLISH}` parses it as English"
        )


def languages_of(models: Sequence[PathLike], language: str | None = None) -> Languages:
    if not models:
        return BundledLanguages(BundledModels(), language)
    with open_models(models) as opened:
        return Languages([model.record for model in opened], language)


class BundledScorer:
    """Loads each model when a sentence first needs it."""

    def __init__(
        self, models: BundledModels, language: str | None, cuda_device: int | None
    ) -> None:
        self._models, self._cuda_device = models, cuda_device
        self._stages: dict[str, Stage] = {}
        first = self._stage(model_for(language))
        self.annotator = first.scorer.annotator
        window_words = TRANSFORMER_WINDOW_WORDS if language == AUTO else first.window_words
        self.as_stage = Stage(self, first.threads, window_words)

    def annotator_of(self, language: str) -> Annotator:
        return self._stage(model_for(language)).scorer.annotator_of(language)

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        by_model: dict[str, list[int]] = {}
        for position, sentence in enumerate(sentences):
            if len(sentence):
                by_model.setdefault(model_for(sentence.language), []).append(position)
        for name, positions in by_model.items():
            for batch, scores in self._stage(name).scorer.score([sentences[p] for p in positions]):
                yield [positions[k] for k in batch], scores

    def _stage(self, name: str) -> Stage:
        if name not in self._stages:  # one that is loaded does not wait for the other
            with _loading:
                if name not in self._stages:
                    self._stages[name] = self._models[name].stage(self._cuda_device)
        return self._stages[name]
