"""Reads input for a set of models, whose own tokenizer splits raw text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from hierparse.errors import FaultHandler, stop
from hierparse.files import PathLike
from hierparse.files.inputs import find_inputs
from hierparse.inference.streaming import cpu_threads
from hierparse.reading.earlier_outputs import without_earlier_outputs
from hierparse.reading.formats import Reading
from hierparse.text.tokens import Token
from hierparse.tokenization.choice import Choice, Tokenizers, require_tokenizer_name
from hierparse.tokenization.given_tokens import GivenTokens
from hierparse.tokenization.splitting import RawPassage, Ready, split_passages
from hierparse.treebank.sentence import Sentence

_Tokens = list[list[Token]]
StartTokenizing = Callable[[Sequence[Choice], Sequence[str]], Future[_Tokens]]


@dataclass
class _Splitting(Iterator[Any]):
    """An iterator over `sentences`, which remembers what they are made from."""

    reader: "InputReader"
    items: Iterator[Any]
    tokenizer: str
    sentences: Iterator[Any]
    is_begun: bool = False

    def __next__(self) -> Any:
        self.is_begun = True
        return next(self.sentences)


class InputReader:
    """What a `Parser` and a `Cluster` do before they annotate. This one tokenises on threads."""

    def __init__(self, tokenizers: Tokenizers) -> None:
        self.tokenizers = tokenizers

    def read(
        self,
        patterns: Iterable[PathLike],
        input_format: str | None = None,
        language: str | None = None,
        on_fault: FaultHandler = stop,
        *,
        offsets: bool = False,
        tokenizer: str = "model",
        text_column: str | None = None,
        id_column: str | None = None,
        encoding: str | None = None,
        language_column: str | None = None,
    ) -> Iterator[Sentence]:
        """Stream the sentences of files, folders, globs and URLs, ready for `annotate`.

        `language` is as in `Parser.load`. spaCy's rules for it split raw text if the models have no
        tokenizer, or if `tokenizer` is `rules`. `offsets` writes each token's `TokenRange`.
        Each file of text is a document, and so is each row of a table with a `text_column`.
        A row's cell in the `language_column` comes before `language`.
        """
        inputs = find_inputs(patterns)
        choice = self.tokenizers.languages.choice(language, tokenizer)
        of_files = text_column, id_column, encoding, language_column
        reading = Reading(input_format, on_fault, offsets, choice, *of_files)
        reading.check(inputs)
        return self.split(reading.read_files(without_earlier_outputs(inputs)), tokenizer)

    def split(
        self, items: Iterable[RawPassage | Ready], tokenizer: str
    ) -> Iterator[Sentence | Ready]:
        """Replaces the passages of raw text among the items by their sentences."""
        require_tokenizer_name(tokenizer)
        if tokenizer == "model":
            items = map(self._to_expand, items)
        unsplit = iter(items)

        def sentences() -> Iterator[Sentence | Ready]:
            with self._tokenizing() as (start, ahead):
                yield from self.split_with(start, ahead, unsplit, tokenizer)

        return _Splitting(self, unsplit, tokenizer, sentences())

    def unsplit(self, sentences: Iterable[Any]) -> tuple[Iterable[Any], str]:
        """The items and the tokenizer that `split` was given, if these are its untouched result.

        A worker can then split and parse a text in one step.
        """
        if (
            isinstance(sentences, _Splitting)
            and sentences.reader is self
            and not sentences.is_begun
        ):
            return sentences.items, sentences.tokenizer
        return sentences, "model"

    def split_with(
        self,
        start: StartTokenizing,
        ahead: int,
        items: Iterable[RawPassage | Ready],
        tokenizer: str = "model",
    ) -> Iterator[Sentence | Ready]:
        """Splits on the caller's own workers, which are given `ahead` batches in advance."""

        def submit(languages: Sequence[str], texts: Sequence[str]) -> Future[_Tokens]:
            choices = {name: self.tokenizers.choose(name, tokenizer) for name in set(languages)}
            return start([choices[name] for name in languages], texts)

        return split_passages(items, submit, ahead)

    def _to_expand(self, item: RawPassage | Ready) -> RawPassage | Ready:
        """Given tokens go to the model's own tokenizer, which knows their words."""
        if not isinstance(item, Sentence) or not item.has_given_tokens or item.is_passed_over:
            return item
        if not self.tokenizers.has_own(item.language):
            return item
        return RawPassage((given := GivenTokens(item)).passage, given)

    def in_default_language(self, items: Iterable[Any]) -> Iterable[Any]:
        """Gives the default language to sentences that were read elsewhere and have none."""
        choice = self.tokenizers.languages.choice(None)
        if not choice.named:
            return items
        return (
            replace(item, language=choice.named)
            if isinstance(item, Sentence) and not item.language
            else item
            for item in items
        )

    @contextmanager
    def _tokenizing(self) -> Iterator[tuple[StartTokenizing, int]]:
        """A way to hand out texts, and how many batches of them keep the workers busy."""
        with ThreadPoolExecutor(threads := cpu_threads()) as pool:
            yield (lambda *work: pool.submit(self.tokenizers.tokenize, *work)), threads
