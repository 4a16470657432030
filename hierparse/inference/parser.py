import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import Any

from conllu import TokenList

from hierparse.annotation.annotator import (
    Scorer,
    annotate_with,
    require_probabilities,
    with_enhanced_graphs,
)
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.files.reading import lines_of
from hierparse.inference.bundled import BundledLanguages, BundledModels, BundledScorer
from hierparse.inference.handing_out import hand_out, language_of, size_of
from hierparse.inference.model_file import Stage, open_models
from hierparse.inference.parsed_sentence import to_token_lists
from hierparse.inference.reader import InputReader
from hierparse.inference.streaming import AnnotateWindow, annotate_stream, isolating_faults
from hierparse.languages.choice import LanguageChoice, Languages
from hierparse.reading.lexicons import as_lexicon
from hierparse.reading.rows import RowReader
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.lexicon import Lexicon
from hierparse.tokenization.splitting import RawPassage, raw_passages
from hierparse.treebank.documents import UNNAMED, Document
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence, in_documents
from hierparse.treebank.streams import Boundary, in_batches, joined, separated

Texts = Iterable[str | Mapping[str, Any]]

_UNPARSED_WINDOW_WORDS = 6_000  # for a tokenizer alone
# The network runs beside the decoding, so that even a single window has two cores.
_BATCHES_AHEAD = 3
# About what one process parses while another starts.
_LEAST_WORDS_FOR_PROCESSES = 25_000
_WORKER_WINDOW_WORDS = 6_000  # small enough for the workers to end together


class Parser(InputReader):
    """One trained model, or several that run in order, such as a tokenizer and then a parser.

    The `options` of its methods are `confidence`, `minimum_risk`, `keep_annotation`, `k_best` and
    `enhanced`. It can be pickled, and threads may share it.
    """

    def __init__(
        self,
        stages: Sequence[Stage],
        tokenizers: Tokenizers | None = None,
        workers: int | None = None,
    ) -> None:
        super().__init__(tokenizers or Tokenizers())
        if workers is not None and workers < 1:
            raise HierparseError(f"the number of workers must be positive, not {workers}")
        self._stages, self._workers = stages, workers
        self._is_small: dict[str, bool] = {}

    @classmethod
    def load(
        cls,
        *models: PathLike,
        cuda_device: int | None = None,
        packages: Sequence[str] = (),
        lexicon: PathLike | Lexicon | None = None,
        language: str | None = None,
        workers: int | None = None,
    ) -> "Parser":
        """Load archives or exports by path or URL, or else the bundled model for the language.

        `language` is an ISO 639 code, an English name, `auto`, or several to choose among, as in
        `de,fr`. A call may name another. With none and no model, text that is clearly not English
        is refused.
        `cuda_device=-1` keeps them off the GPU. `packages` register components of your own.
        `lexicon` is a file of forms that stay one token, each with an optional lemma and UPOS.
        With several `workers`, a small export parses a large input in that many processes.
        """
        if not models:
            return cls.of_bundled(BundledModels(), language, cuda_device, lexicon, workers)
        lexicon = as_lexicon(lexicon)
        with open_models(models, packages) as opened:
            languages = Languages([model.record for model in opened], language)
            languages.choice(language)
            stages = [model.stage(cuda_device) for model in opened if not model.only_tokenizes]
            return cls(stages, Tokenizers(languages, lexicon), workers)

    @classmethod
    def of_bundled(
        cls,
        models: BundledModels,
        language: str | None,
        cuda_device: int | None = None,
        lexicon: PathLike | Lexicon | None = None,
        workers: int | None = None,
    ) -> "Parser":
        tokenizers = Tokenizers(BundledLanguages(models, language), as_lexicon(lexicon))
        choice = tokenizers.languages.choice(language)
        return cls([BundledScorer(models, choice, cuda_device).as_stage], tokenizers, workers)

    def parse(
        self,
        sentences: Iterable[Sequence[str] | TokenList],
        language: str | None = None,
        **options: Any,
    ) -> list[TokenList]:
        """Parse lists of words, or `TokenList`s, which may carry annotation."""
        inputs = (_to_sentence(words, number) for number, words in enumerate(sentences, start=1))
        marked = self.tokenizers.languages.choice(language).mark_all(
            in_documents(inputs), "<sentences>"
        )
        return to_token_lists(self.annotate(marked, **options))

    def parse_text(
        self,
        text: str,
        language: str | None = None,
        *,
        offsets: bool = False,
        tokenizer: str = "model",
        **options: Any,
    ) -> list[TokenList]:
        """Split running text as `read` does, and parse it. Offsets are indices into `text`."""
        if not isinstance(text, str):
            raise InputError("<text>", None, "this is not a string; parse_texts takes several")
        choice = self.tokenizers.languages.choice(language, tokenizer)
        sentences = self.split(_passages(text, "<text>", offsets, choice), tokenizer)
        return to_token_lists(self.annotate(sentences, **options))

    def parse_texts(
        self,
        texts: Texts,
        language: str | None = None,
        *,
        offsets: bool = False,
        tokenizer: str = "model",
        **options: Any,
    ) -> Iterator[list[TokenList]]:
        """Yield what `parse_text` gives for each text, with batches that span the texts.

        A text may be a dictionary with the key `text`, and optionally an `id`, a `language` and
        any metadata.
        """
        sentences = self._split_all(texts, language, offsets, tokenizer)
        return map(to_token_lists, separated(self.annotate(sentences, **options)))

    def split_texts(
        self, texts: Texts, language: str | None = None, *, offsets: bool = False
    ) -> Iterator[list[Sentence]]:
        """Yield each text's sentences, ready for `annotate`."""
        return map(list, separated(self._split_all(texts, language, offsets, "model")))

    def _split_all(
        self, texts: Texts, language: str | None, offsets: bool, tokenizer: str
    ) -> Iterator[Sentence | Boundary]:
        choice = self.tokenizers.languages.choice(language, tokenizer)
        return self.split(joined(passages_by_text(texts, offsets, choice)), tokenizer)

    def annotate(
        self,
        sentences: Iterable[Any],
        on_fault: FaultHandler = stop,
        *,
        as_text: bool = False,
        **options: Any,
    ) -> Iterator[Any]:
        """Stream annotated sentences in their order, with all else kept as it was read.

        If `on_fault` returns, a sentence that a model refuses comes out unchanged. `as_text` says
        that the sentences will only be written as CoNLL-U, so workers may return just their lines.
        """
        chosen, threads = Options(**options), self._threads
        annotate = self.window_annotator(chosen, _BATCHES_AHEAD if threads > 1 else 0)
        if (workers := self._workers or 1) > 1:
            items, tokenizer = self.unsplit(sentences)
            is_unsplit = items is not sentences
            is_large, items = self._is_worth_processes(items)
            if is_large:
                from hierparse.inference.processes import local_workers  # slow to import

                size = min(self.window_words, _WORKER_WINDOW_WORDS)
                with local_workers(self, workers) as submit:
                    job = submit, 2 * workers, size, chosen, as_text, on_fault
                    yield from hand_out(items, tokenizer, self, *job)
                return
            sentences = self.split(items, tokenizer) if is_unsplit else items
        sentences = self.in_default_language(sentences)
        pool = ThreadPoolExecutor(threads)
        try:
            size = self.window_words
            yield from annotate_stream(sentences, annotate, pool, threads, size, on_fault)
        finally:
            pool.shutdown(wait=False)  # so that Ctrl-C does not wait for a window to finish

    def has_small_models(self, language: str) -> bool:
        """Whether Python takes so much of this language's time that threads would hardly help."""
        if language not in self._is_small:
            own = language or self.tokenizers.languages.choice(None).named
            self._is_small[language] = all(stage.is_small(own) for stage in self._stages)
        return self._is_small[language]

    def _is_worth_processes(self, items: Iterable[Any]) -> tuple[bool, Iterator[Any]]:
        """Looks at the start of the items, and returns all of them too."""

        def is_small(item: Any) -> bool:
            return self.has_small_models(language_of(item))

        rest = iter(items)
        batches = in_batches(rest, size_of, _LEAST_WORDS_FOR_PROCESSES, can_wait=is_small)
        first = next(batches, [])
        is_large = sum(map(size_of, first)) >= _LEAST_WORDS_FOR_PROCESSES
        is_worth = is_large and all(map(self.has_small_models, set(map(language_of, first))))
        # Once the rest has ended, all that `batches` can still give is a fault that it met.
        return is_worth, itertools.chain(first, rest, itertools.chain.from_iterable(batches))

    @property
    def _threads(self) -> int:
        usual = min((stage.threads for stage in self._stages), default=1)
        return min(usual, self._workers or usual)

    @property
    def scorer(self) -> Scorer:
        """The scorer of the last model."""
        if not self._stages:
            raise HierparseError("this model is only a tokenizer")
        return self._stages[-1].scorer

    @property
    def ends_in_a_parser(self) -> bool:
        return bool(self._stages) and self.scorer.annotator.relations is not None

    def columns(self, language: str = ANY_LANGUAGE) -> set[str]:
        """The columns that the models predict, for the `language` of a `Sentence`."""
        annotators = (stage.scorer.annotator_of(language) for stage in self._stages)
        return {column for annotator in annotators for column in annotator.columns(language)}

    @property
    def window_words(self) -> int:
        """How many words are annotated at once. The slowest model decides."""
        return min((stage.window_words for stage in self._stages), default=_UNPARSED_WINDOW_WORDS)

    def window_annotator(self, options: Options, ahead: int = 0) -> AnnotateWindow:
        """A function that runs all the models, in its caller's thread unless they work `ahead`."""
        if options.lexicon is not None:
            raise HierparseError("the tokenizer needs the lexicon too, so give it to Parser.load")
        if not self._stages:
            if options.needs_probabilities or options.enhanced:
                raise HierparseError(
                    "confidence, minimum risk, k best and enhanced dependencies need a parser"
                )
            return list
        *earlier, last = (stage.scorer for stage in self._stages)
        require_probabilities(last, options)
        options = replace(options, lexicon=self.tokenizers.lexicon)
        for_earlier = Options(keep_annotation=options.keep_annotation, lexicon=options.lexicon)

        def annotate(given: list[Sentence]) -> list[Sentence]:
            sentences = given
            for scorer in earlier:
                sentences = annotate_with(scorer, sentences, for_earlier, ahead)
            parsed = annotate_with(last, sentences, options, ahead)
            return with_enhanced_graphs(given, parsed, options, self.tokenizers.languages)

        return isolating_faults(annotate)


def _passages(
    text: str, source: str, offsets: bool, choice: LanguageChoice, document: Document = UNNAMED
) -> Iterator[RawPassage]:
    return raw_passages(lines_of(text), source, document, offsets=offsets, choice=choice)


def passages_by_text(
    texts: Texts, offsets: bool, choice: LanguageChoice
) -> Iterator[Iterator[RawPassage]]:
    if isinstance(texts, str | Mapping):
        raise InputError("<texts>", None, "this is one text and not several; parse_text takes that")
    if hasattr(texts, "columns"):
        raise InputError("<texts>", None, 'give a table as its rows: table.to_dict("records")')
    with closing(RowReader("text", "id", language_column="language")) as rows:
        for number, given in enumerate(texts, start=1):
            source = f"<text {number}>"
            if isinstance(given, Mapping):
                text, document, _, language = rows.read(given, source, None)
                its_choice = choice.of_row(language, text, source, None, stop)
            elif isinstance(given, str):
                text, document, its_choice = given, Document(str(number)), choice
            else:
                raise InputError(source, None, "this is not a string or a dictionary")
            yield _passages(text, source, offsets, its_choice, document)


def _to_sentence(words: Sequence[str] | TokenList, number: int) -> Sentence:
    if isinstance(words, TokenList):
        return Sentence.from_token_list(words, "<sentences>", number)
    return Sentence.from_words(words, source="<sentences>", line=number)
