"""Reads input for a set of models, whose own tokenizer splits raw text."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from hierparse import files
from hierparse.errors import FaultHandler, stop
from hierparse.files import PathLike
from hierparse.inference.streaming import cpu_threads
from hierparse.tokenization.choice import Choice, Tokenizers, require_tokenizer_name
from hierparse.tokenization.contract import Token
from hierparse.tokenization.formats import Progress, read_file
from hierparse.tokenization.splitting import RawPassage, Ready, split_passages
from hierparse.treebank.sentence import Sentence

_Tokens = list[list[Token]]
StartTokenizing = Callable[[Choice, Sequence[str]], Future[_Tokens]]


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
    ) -> Iterator[Sentence]:
        """Stream the sentences of files, globs and URLs, ready for `annotate`.

        spaCy's rules for `language` split raw text if the models have no tokenizer, or if
        `tokenizer` is `rules`. `offsets` writes each token's `TokenRange`.
        """
        ids, paths = itertools.count(1), [p for pattern in patterns for p in files.expand(pattern)]
        inputs = (read_file(p, input_format, on_fault, offsets, ids, Progress()) for p in paths)
        return self.split(itertools.chain.from_iterable(inputs), language, tokenizer)

    def split(
        self, items: Iterable[RawPassage | Ready], language: str | None, tokenizer: str
    ) -> Iterator[Sentence | Ready]:
        """Replaces the passages of raw text among the items by their sentences."""
        require_tokenizer_name(tokenizer)
        with self._tokenizing() as (start, workers):

            def submit(texts: Sequence[str]) -> Future[_Tokens]:
                return start(self.tokenizers.choose(language, tokenizer), texts)

            yield from split_passages(items, submit, workers)

    @contextmanager
    def _tokenizing(self) -> Iterator[tuple[StartTokenizing, int]]:
        """A way to hand out texts, and how many batches of them keep the workers busy."""
        with ThreadPoolExecutor(threads := cpu_threads()) as pool:

            def start(choice: Choice, texts: Sequence[str]) -> Future[_Tokens]:
                return pool.submit(self.tokenizers.load(choice).tokenize, texts)

            yield start, threads
