"""The models that the service offers, and the names that choose among them."""

import functools
import importlib.util
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from hierparse import files
from hierparse.annotation.options import Options
from hierparse.errors import HierparseError, stop
from hierparse.inference.parser import Parser
from hierparse.inference.streaming import AnnotateWindow, Item, Outcomes, annotate_stream
from hierparse.languages.choice import SAMPLE_CHARACTERS
from hierparse.languages.detection import Detector
from hierparse.languages.names import (
    AUTO,
    code_of_treebank,
    language_code,
    language_name,
    require_language,
)
from hierparse.service.batches import Client
from hierparse.text.tokens import Token
from hierparse.tokenization.choice import Choice
from hierparse.tokenization.splitting import RawPassage, Ready
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence

STEP_COLUMNS = {"tagger": {"lemma", *TAG_COLUMNS}, "parser": {"head", "deprel"}}

MAX_CONFIDENCE_WORDS = 1_000

# A request may have to wait for one window of each other request of its size.
_MAX_WINDOW_WORDS = 3_000
_LONG_SENTENCE_WORDS, _one_long_sentence = 300, threading.Lock()
_UDPIPE_ID = re.compile(r"([a-z_]{4,})-([a-z]+)(-ud|(-ud)?-\d.*)?")
_CODE_OR_NAME = re.compile(r"[\w ]+(-[A-Z]\w+)?")


class Served:
    """A `Parser` whose work goes through the shared batches."""

    def __init__(self, parser: Parser, name: str) -> None:
        self.parser, self.name, self.languages = parser, name, parser.tokenizers.languages
        self.by_transfer = self.languages.by_transfer() or ()
        can_split = parser.tokenizers.has_own() or importlib.util.find_spec("spacy")
        self.steps = ["tokenizer"] if can_split else []
        self.steps += [step for step, its in STEP_COLUMNS.items() if its & parser.columns()]
        self.loading: set[str] = set()
        self._loaded: set[str] = set()
        # Jobs share a batch if they have the very same function.
        self._annotator = functools.cache(self._window_annotator)

    def split(
        self, client: Client, items: Iterable[RawPassage | Ready]
    ) -> Iterator[Sentence | Ready]:
        def start(choices: Sequence[Choice], texts: Sequence[str]) -> Future[list[list[Token]]]:
            return client.submit(self._tokenize, list(zip(choices, texts, strict=True)))

        return self.parser.split_with(start, 0, items)

    def annotate(
        self, client: Client, items: Iterable[Item], options: Options
    ) -> Iterator[Sentence | Item]:
        size = min(self.parser.window_words, _MAX_WINDOW_WORDS)
        annotate, ready = self._annotator(options), map(self._load_for, items)
        return annotate_stream(ready, annotate, client, client.workers - 1, size, stop)

    def _window_annotator(self, options: Options) -> AnnotateWindow:
        """A sentence takes memory by the square of its length, and more so for its confidence."""
        usual = self.parser.window_annotator(options)
        plain = self.parser.window_annotator(replace(options, confidence=False))

        def annotate_long(sentence: Sentence) -> Outcomes:
            with _one_long_sentence:
                return (usual if len(sentence) <= MAX_CONFIDENCE_WORDS else plain)([sentence])

        def annotate(window: list[Sentence]) -> Outcomes:
            short = iter(usual([s for s in window if len(s) <= _LONG_SENTENCE_WORDS]))
            return [
                annotate_long(s)[0] if len(s) > _LONG_SENTENCE_WORDS else next(short)
                for s in window
            ]

        return annotate

    def _tokenize(self, passages: list[tuple[Choice, str]]) -> list[list[Token]]:
        return self.parser.tokenizers.tokenize(*zip(*passages, strict=True))

    def _load_for(self, item: Item) -> Item:
        """Loads the item's model in the request's own thread, so that it holds up no worker."""
        if isinstance(item, Sentence) and item.language not in self._loaded:
            self.loading.add(item.language)
            try:
                self.parser.columns(item.language)
            finally:
                self.loading.discard(item.language)
            self._loaded.add(item.language)
        return item


class Offer(NamedTuple):
    """A model under one of its ids. With no `language`, it does as its `Parser` does."""

    id: str
    served: Served
    language: str | None


class Offers:
    """The first is the default. A name only ever chooses among them, and opens nothing."""

    def __init__(self, served: Sequence[Served]) -> None:
        self.served = served
        self.listed = [offer for model in served for offer in _offers_of(model)]

    @classmethod
    def load(
        cls, models: Sequence[str], cuda_device: int | None, packages: Sequence[str]
    ) -> "Offers":
        if not models:
            return cls([Served(Parser.load(cuda_device=cuda_device), "")])
        parsers = (Parser.load(m, cuda_device=cuda_device, packages=packages) for m in models)
        return cls(list(map(Served, parsers, files.short_names(models))))

    @functools.cached_property
    def choices(self) -> list[dict[str, str]]:
        """What the page offers to pick from: a name, and what a request says for it."""
        choices = []
        for offer in self.listed:
            name = language_name(offer.language) if offer.language else offer.id
            has_others = len(self.served) > 1 or "_" in (offer.language or "")
            shown = f"{name} ({offer.id})" if offer.language and has_others else name
            choices.append({"name": shown, "model": offer.id})
        trained = {code_of_treebank(offer.language or "") for offer in self.listed}
        others = {code for model in self.served for code in model.by_transfer} - trained
        choices += ({"name": f"{language_name(c)} (by transfer)", "language": c} for c in others)
        return sorted(choices, key=lambda choice: choice["name"])

    def choose(self, model: str | None, language: str | None = None, sample: str = "") -> Offer:
        """`sample` is the start of the text, by which `auto` chooses among several models."""
        if language and language != AUTO:
            require_language(language)
        if model and model != AUTO:
            offer = self._by_id(model) or self._by_language(_language_in(model))
            if offer is None:
                raise HierparseError(f"there is no model {model[:80]!r}; /models lists them")
            return offer._replace(language=language) if language else offer
        if AUTO in (model, language):
            return self._likeliest(sample[:SAMPLE_CHARACTERS])
        offer = self._by_language(language_code(language)) if language else None
        return offer or self.listed[0]._replace(language=language)

    def _by_id(self, name: str) -> Offer | None:
        exact = [offer for offer in self.listed if offer.id == name]
        begun = [offer for offer in self.listed if offer.id.startswith(f"{name}-")]
        return next(iter(exact + begun), None)

    def _by_language(self, code: str | None) -> Offer | None:
        for offer in self.listed:
            if code and code == code_of_treebank(offer.language or ""):
                return offer
        for model in self.served:
            if code and code in model.by_transfer:
                return Offer(_id_of(model, code), model, code)
        return None

    def _likeliest(self, sample: str) -> Offer:
        for model in self.served:
            if len(model.languages.trained()) > 1:
                return Offer(model.name or AUTO, model, AUTO)
        offer = self._by_language(self._detector.detect(sample)) if len(self.served) > 1 else None
        return (offer or self.listed[0])._replace(language=AUTO)

    @functools.cached_property
    def _detector(self) -> Detector:
        """Chooses among models that have one language each."""
        return Detector(
            {name: its for m in self.served for name, its in m.languages.words().items()}
        )


def _offers_of(model: Served) -> list[Offer]:
    trained = model.languages.trained()
    if model.name and len(trained) < 2:
        return [Offer(model.name, model, next(iter(trained), None))]
    each = [Offer(_id_of(model, language), model, language) for language in trained]
    return [Offer(model.name, model, None), *each] if model.name else each


def _id_of(model: Served, language: str) -> str:
    name = language_name(language).lower().replace(" ", "_")
    return "-".join(filter(None, [name, language.partition("_")[2], model.name]))


def _language_in(name: str) -> str | None:
    """A code, an English name, or one of UDPipe's own ids, such as `czech-pdt-ud-2.5-191206`."""
    if theirs := _UDPIPE_ID.fullmatch(name):
        name = theirs[2] if theirs[2].startswith("nynorsk") else theirs[1]
    if not _CODE_OR_NAME.fullmatch(name):
        return None
    return language_code(name.replace("_", " ")) or language_code(name)
