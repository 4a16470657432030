"""Tokenises and annotates on Dask workers, which need no shared disk: they touch no file."""

import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, needing_extra, stop
from hierparse.files import PathLike
from hierparse.inference.bundled import languages_of
from hierparse.inference.model_file import open_models
from hierparse.inference.parser import Parser
from hierparse.inference.reader import InputReader, StartTokenizing
from hierparse.inference.streaming import Item, Outcomes, annotate_stream
from hierparse.languages.catalogue import find_model
from hierparse.reading.lexicons import as_lexicon
from hierparse.text.tokens import Token
from hierparse.tokenization.choice import Choice, Tokenizers
from hierparse.tokenization.lexicon import Lexicon
from hierparse.treebank.sentence import Sentence

with needing_extra("dask", "parsing on Dask"):
    import distributed


class Cluster(InputReader):
    """Has the `read` and `annotate` of a `Parser`, and gives the same results."""

    def __init__(
        self, client: Any, plugin_name: str, window_words: int, tokenizers: Tokenizers | None = None
    ) -> None:
        super().__init__(tokenizers or Tokenizers())
        self._window_words = window_words
        self._client, self._plugin_name = client, plugin_name

    def annotate(
        self, sentences: Iterable[Item], on_fault: FaultHandler = stop, **options: Any
    ) -> Iterator[Sentence | Item]:
        annotate = partial(_annotate, self._plugin_name, Options(**options))
        sentences = self._in_default_language(sentences)
        with self._workers() as (executor, ahead):
            size = min(self._window_words, executor.submit(_window, self._plugin_name).result())
            yield from annotate_stream(sentences, annotate, executor, ahead, size, on_fault)

    @contextmanager
    def _tokenizing(self) -> Iterator[tuple[StartTokenizing, int]]:
        with self._workers() as (executor, ahead):
            yield partial(executor.submit, partial(_tokenize, self._plugin_name)), ahead

    @contextmanager
    def _workers(self) -> Iterator[tuple[Executor, int]]:
        # Two tasks for each thread, so that none waits for the network.
        ahead = 2 * max(1, sum(self._client.nthreads().values()))
        try:
            yield self._client.get_executor(pure=False), ahead
        except distributed.KilledWorker as error:
            raise HierparseError(f"workers keep dying: {error}") from error


@contextmanager
def open_cluster(
    models: Sequence[PathLike] = (),
    scheduler: str | None = None,
    workers: int | None = None,
    cuda_device: int | None = None,
    packages: Sequence[str] = (),
    lexicon: PathLike | Lexicon | None = None,
    language: str | None = None,
) -> Iterator[Cluster]:
    """Join the `scheduler`, or start `workers` local processes, and load the models on each.

    The workers first import `packages`, which register components of your own.
    `lexicon` and `language` are as in `Parser.load`.
    """
    lexicon = as_lexicon(lexicon)
    tokenizers = Tokenizers(languages_of(models, language), lexicon)
    tokenizers.languages.choice(language)
    plugin = _Models(list(map(find_model, models)), cuda_device, packages, lexicon, language)
    with open_models(models) as opened:
        window_words = max(model.max_window_words for model in opened)
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(
            distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            )
        )
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        stack.callback(client.unregister_worker_plugin, plugin.name)
        client.register_plugin(plugin)
        yield Cluster(client, plugin.name, window_words, tokenizers)


class _Models(distributed.WorkerPlugin):
    """The scheduler hands this to every worker once, also to those that join or restart."""

    _loaded: Parser | None

    def __init__(
        self,
        paths: Sequence[Path],
        cuda_device: int | None,
        packages: Sequence[str],
        lexicon: Lexicon | None,
        language: str | None,
    ) -> None:
        self._language = language
        self.name = f"hierparse-{uuid.uuid4().hex}"
        for path in paths:
            if path.is_dir():
                raise InputError(path, None, "a folder cannot be sent to workers; name its archive")
        self._models = [(path.name, path.read_bytes()) for path in paths]
        self._cuda_device, self._packages, self._lexicon = cuda_device, packages, lexicon

    def setup(self, worker: Any) -> None:
        """Loads nothing: this runs on the worker's event loop, which a download would block."""
        self._loading, self._loaded = threading.Lock(), None

    def parser(self) -> Parser:
        with self._loading:
            self._loaded = self._loaded or self._load()
            return self._loaded

    def _load(self) -> Parser:
        with tempfile.TemporaryDirectory() as folder:
            copies = []
            for number, (name, content) in enumerate(self._models):
                copies.append(Path(folder, f"{number}_{name}"))
                copies[-1].write_bytes(content)
            return Parser.load(
                *copies,
                language=self._language,
                cuda_device=self._cuda_device,
                packages=self._packages,
                lexicon=self._lexicon,
            )


def _parser(plugin_name: str) -> Parser:
    return cast(_Models, distributed.get_worker().plugins[plugin_name]).parser()


def _tokenize(
    plugin_name: str, choices: Sequence[Choice], texts: Sequence[str]
) -> list[list[Token]]:
    return _parser(plugin_name).tokenizers.tokenize(choices, texts)


def _window(plugin_name: str) -> int:
    return _parser(plugin_name).window_words


def _annotate(plugin_name: str, options: Options, window: list[Sentence]) -> Outcomes:
    return _parser(plugin_name).window_annotator(options)(window)
