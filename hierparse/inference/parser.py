import io
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from conllu import TokenList

from hierparse import files
from hierparse.annotation.annotator import Scorer, annotate_with, require_probabilities
from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.inference.model_file import Stage, open_models
from hierparse.inference.reader import InputReader
from hierparse.inference.streaming import AnnotateWindow, Item, annotate_stream, isolating_faults
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.language_choice import LanguageChoice, Languages
from hierparse.tokenization.lexicon import Lexicon, as_lexicon
from hierparse.tokenization.splitting import RawPassage, raw_passages
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence
from hierparse.treebank.streams import Boundary, joined, separated

_UNPARSED_WINDOW_WORDS = 6_000  # for a tokenizer alone


class ParsedSentence(TokenList):
    """A `conllu.TokenList` that a notebook shows as an arc diagram."""

    def to_svg(self) -> str:
        # jinja2 is slow to import.
        from hierparse.evaluation.report.arc_diagram import draw_sentence

        words = [token for token in self if isinstance(token["id"], int)]
        number_of: dict[Any, int] = {word["id"]: k for k, word in enumerate(words, start=1)}
        return draw_sentence(
            [word["form"] for word in words],
            [word.get("upos") or "_" for word in words],
            [0 if word.get("head") == 0 else number_of.get(word.get("head")) for word in words],
            [word.get("deprel") or "_" for word in words],
        )

    def save_svg(self, path: PathLike) -> None:
        with files.open_output(path) as stream:
            stream.write(self.to_svg())

    def _repr_html_(self) -> str:
        return f'<div style="overflow-x: auto">{self.to_svg()}</div>'


class Parser(InputReader):
    """One trained model, or several that run in order, such as a tokenizer and then a parser.

    The `options` of its methods are `confidence`, `minimum_risk`, `keep_annotation` and `k_best`.
    It can be pickled, and threads may share it.
    """

    def __init__(self, stages: Sequence[Stage], tokenizers: Tokenizers | None = None) -> None:
        super().__init__(tokenizers or Tokenizers())
        self._stages = stages

    @classmethod
    def load(
        cls,
        *models: PathLike,
        cuda_device: int | None = None,
        packages: Sequence[str] = (),
        lexicon: PathLike | Lexicon | None = None,
        language: str | None = None,
    ) -> "Parser":
        """Load archives or exports by path or URL, or else the bundled English model.

        `language` is an ISO 639 code, an English name or `auto`. A call may name another.
        `cuda_device=-1` keeps them off the GPU. `packages` register components of your own.
        `lexicon` is a file of forms that stay one token, each with an optional lemma and UPOS.
        """
        lexicon = as_lexicon(lexicon)
        with open_models(models, packages) as opened:
            languages = Languages([model.record for model in opened], language)
            languages.choice(language)
            stages = [model.stage(cuda_device) for model in opened if not model.only_tokenizes]
            return cls(stages, Tokenizers(languages, lexicon))

    def parse(
        self,
        sentences: Iterable[Sequence[str] | TokenList],
        language: str | None = None,
        **options: Any,
    ) -> list[TokenList]:
        """Parse lists of words, or `TokenList`s, which may carry annotation."""
        inputs = (_to_sentence(words, number) for number, words in enumerate(sentences, start=1))
        marked = self.tokenizers.languages.choice(language).mark_all(inputs, "<sentences>")
        return _to_token_lists(self.annotate(marked, **options))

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
        return _to_token_lists(self.annotate(sentences, **options))

    def parse_texts(
        self,
        texts: Iterable[str],
        language: str | None = None,
        *,
        offsets: bool = False,
        tokenizer: str = "model",
        **options: Any,
    ) -> Iterator[list[TokenList]]:
        """Yield what `parse_text` gives for each text, with batches that span the texts."""
        sentences = self._split_all(texts, language, offsets, tokenizer)
        return map(_to_token_lists, separated(self.annotate(sentences, **options)))

    def split_texts(
        self, texts: Iterable[str], language: str | None = None, *, offsets: bool = False
    ) -> Iterator[list[Sentence]]:
        """Yield each text's sentences, ready for `annotate`."""
        return map(list, separated(self._split_all(texts, language, offsets, "model")))

    def _split_all(
        self, texts: Iterable[str], language: str | None, offsets: bool, tokenizer: str
    ) -> Iterator[Sentence | Boundary]:
        choice = self.tokenizers.languages.choice(language, tokenizer)
        return self.split(joined(_passages_by_text(texts, offsets, choice)), tokenizer)

    def annotate(
        self, sentences: Iterable[Item], on_fault: FaultHandler = stop, **options: Any
    ) -> Iterator[Sentence | Item]:
        """Stream annotated sentences in their order, with all else kept as it was read.

        If `on_fault` returns, a sentence that a model refuses comes out unchanged.
        """
        threads = min((stage.threads for stage in self._stages), default=1)
        annotate = self.window_annotator(Options(**options))
        sentences = self._in_default_language(sentences)
        pool = ThreadPoolExecutor(threads)
        try:
            size = self.window_words
            yield from annotate_stream(sentences, annotate, pool, threads, size, on_fault)
        finally:
            pool.shutdown(wait=False)  # so that Ctrl-C does not wait for a window to finish

    @property
    def scorer(self) -> Scorer:
        """That of the last model."""
        if not self._stages:
            raise HierparseError("this model is only a tokenizer")
        return self._stages[-1].scorer

    def columns(self, language: str = ANY_LANGUAGE) -> set[str]:
        """Those that the models predict, for the `language` of a `Sentence`."""
        annotators = (stage.scorer.annotator_of(language) for stage in self._stages)
        return {column for annotator in annotators for column in annotator.columns(language)}

    @property
    def window_words(self) -> int:
        """How many words are annotated at once. The slowest model decides."""
        return min((stage.window_words for stage in self._stages), default=_UNPARSED_WINDOW_WORDS)

    def window_annotator(self, options: Options) -> AnnotateWindow:
        """A function that runs all the models in its caller's thread."""
        if options.lexicon is not None:
            raise HierparseError("the tokenizer needs the lexicon too, so give it to Parser.load")
        if not self._stages:
            if options.needs_probabilities:
                raise HierparseError("confidence, minimum risk and k best need a parser")
            return list
        *earlier, last = (stage.scorer for stage in self._stages)
        require_probabilities(last, options)
        options = replace(options, lexicon=self.tokenizers.lexicon)
        for_earlier = Options(keep_annotation=options.keep_annotation, lexicon=options.lexicon)

        def annotate(sentences: list[Sentence]) -> list[Sentence]:
            for scorer in earlier:
                sentences = annotate_with(scorer, sentences, for_earlier)
            return annotate_with(last, sentences, options)

        return isolating_faults(annotate)


def _passages(
    text: str, source: str, offsets: bool, choice: LanguageChoice
) -> Iterator[RawPassage]:
    lines = enumerate(io.StringIO(text, newline=""), start=1)
    return raw_passages(lines, source, offsets=offsets, choice=choice)


def _passages_by_text(
    texts: Iterable[str], offsets: bool, choice: LanguageChoice
) -> Iterator[Iterator[RawPassage]]:
    if isinstance(texts, str):
        raise InputError("<texts>", None, "this is one string; parse_text takes that")
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise InputError(f"<text {number}>", None, "this is not a string")
        yield _passages(text, f"<text {number}>", offsets, choice)


def _to_token_lists(sentences: Iterable[Sentence]) -> list[TokenList]:
    lists = (tree.to_token_list() for best in sentences for tree in (best, *best.alternatives))
    return [ParsedSentence(tokens, tokens.metadata) for tokens in lists]


def _to_sentence(words: Sequence[str] | TokenList, number: int) -> Sentence:
    if isinstance(words, TokenList):
        return Sentence.from_token_list(words, "<sentences>", number)
    return Sentence.from_words(words, source="<sentences>", line=number)
