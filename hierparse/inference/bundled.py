"""The bundled models as one, in which a text's language chooses the model."""

import functools
import itertools
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.featuriser import TransformerInput
from hierparse.annotation.network_scores import Scores
from hierparse.errors import HierparseError
from hierparse.files import PathLike
from hierparse.inference.export_runtime import TRANSFORMER_WINDOW_WORDS
from hierparse.inference.model_file import ModelFile, Stage, open_model, open_models
from hierparse.languages import catalogue
from hierparse.languages.catalogue import DEFAULT_LANGUAGE
from hierparse.languages.choice import LanguageChoice, Languages
from hierparse.languages.detection import COMMON_WORDS, Detector, has_mostly, words_in
from hierparse.languages.names import language_name
from hierparse.record import Record
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

_loading = threading.Lock()


class _Export:
    """An open export, whose networks are loaded when a sentence first needs them."""

    def __init__(self, path: PathLike) -> None:
        with open_model(path) as export:
            self.file: ModelFile = export
        self._stages: dict[int | None, Stage] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stages": {}}

    def stage(self, cuda_device: int | None) -> Stage:
        if cuda_device not in self._stages:  # one that is loaded does not wait for another
            with _loading:
                if cuda_device not in self._stages:
                    self._stages[cuda_device] = self.file.stage(cuda_device)
        return self._stages[cuda_device]


@functools.cache
def _installed(path: Path) -> _Export:
    """All the parsers of a process share one copy of each bundled model."""
    return _Export(path)


class BundledModels:
    """The installed models, each opened on first use. Copies that were `saved` come before them."""

    def __init__(self, saved: Mapping[str, PathLike] | None = None) -> None:
        self._saved = {name: _Export(path) for name, path in (saved or {}).items()}
        self._preferred = [model for name, model in catalogue.MODELS.items() if name in self._saved]

    def for_language(self, language: str) -> _Export:
        model = catalogue.model_for(language, self._preferred)
        return self._saved.get(model.name) or _installed(model.export)


class BundledLanguages(Languages):
    """Knows the languages from the catalogue, and so opens no model to settle one."""

    def __init__(self, models: BundledModels, default: str | None = None) -> None:
        super().__init__((), default)
        self._models = models

    def records_for(self, language: str) -> Sequence[Record]:
        return [self._models.for_language(language).file.record]

    def has_several(self) -> bool:
        return True

    def trained(self) -> list[str]:
        return sorted(catalogue.codes(trained=True), key=lambda code: code != DEFAULT_LANGUAGE)

    def by_transfer(self) -> Sequence[str]:
        return catalogue.codes(trained=False)

    def _choice_without_a_name(self, tokenizer: str) -> LanguageChoice:
        return LanguageChoice(tell=self._require_default)

    def detect(self, tokenizer: str, sample: str) -> str:
        if has_mostly(self._common_words, words_in(sample)):
            return DEFAULT_LANGUAGE
        return super().detect(tokenizer, sample)

    @property
    def detector(self) -> Detector:
        return catalogue.detector()

    @functools.cached_property
    def _common_words(self) -> frozenset[str]:
        return frozenset(
            itertools.islice(self.records_for(DEFAULT_LANGUAGE)[0].words, COMMON_WORDS)
        )

    def _require_default(self, sample: str) -> str:
        if (code := self.other_than(DEFAULT_LANGUAGE, sample)) is None:
            return ANY_LANGUAGE
        default = language_name(DEFAULT_LANGUAGE)
        raise HierparseError(
            f"this looks like {language_name(code)}, not {default}. Name its language, as in "
            f'--language {code} or language="{code}"; `auto` chooses one for each document, '
            f"and `{DEFAULT_LANGUAGE}` parses it as {default}"
        )


def languages_of(models: Sequence[PathLike], language: str | None = None) -> Languages:
    if not models:
        return BundledLanguages(BundledModels(), language)
    with open_models(models) as opened:
        return Languages([model.record for model in opened], language)


class BundledScorer:
    """Hands each sentence to the model for its language."""

    def __init__(
        self, models: BundledModels, choice: LanguageChoice, cuda_device: int | None
    ) -> None:
        self._models, self._cuda_device = models, cuda_device
        first = models.for_language(choice.named).stage(cuda_device)
        self.annotator = first.scorer.annotator
        window_words = TRANSFORMER_WINDOW_WORDS if choice.is_recorded else first.window_words
        self.as_stage = Stage(self, first.threads, window_words)

    def is_small(self, language: str) -> bool:
        """Loads no network, since a worker may be the only one that needs it."""
        record = self._models.for_language(language).file.record
        return all(given["kind"] != TransformerInput.kind for given in record.inputs)

    def annotator_of(self, language: str) -> Annotator:
        scorer = self._models.for_language(language).stage(self._cuda_device).scorer
        return scorer.annotator_of(language)

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        by_model: dict[_Export, list[int]] = {}
        for position, sentence in enumerate(sentences):
            if len(sentence):
                model = self._models.for_language(sentence.language)
                by_model.setdefault(model, []).append(position)
        for model, positions in by_model.items():
            scorer = model.stage(self._cuda_device).scorer
            for batch, scores in scorer.score([sentences[p] for p in positions]):
                yield [positions[k] for k in batch], scores
