"""Tokenises and annotates on Dask workers, which need no shared disk: they touch no file."""

import tempfile
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, cast

from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, needing_extra, stop
from hierparse.files import PathLike
from hierparse.inference.bundled import languages_of
from hierparse.inference.handing_out import hand_out, tokenize_with
from hierparse.inference.model_file import open_models
from hierparse.inference.parser import Parser
from hierparse.inference.reader import InputReader, StartTokenizing
from hierparse.inference.streaming import Item
from hierparse.languages.catalogue import find_model
from hierparse.reading.lexicons import as_lexicon
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.lexicon import Lexicon
from hierparse.treebank.sentence import Sentence

with needing_extra("dask", "parsing on Dask"):
    import distributed


class _Task(Future[Any]):
    """The futures of Dask's own executor fail if a worker dies just as its result arrives."""

    def __init__(self, client: Any, work: Callable[[], Any]) -> None:
        super().__init__()
        self._task = client.submit(work, pure=False)  # Dask cancels it once it is dropped

    def result(self, timeout: float | None = None) -> Any:
        return self._task.result(timeout)


class Cluster(InputReader):
    """Has the `read` and `annotate` of a `Parser`, and gives the same results."""

    def __init__(
        self, client: Any, plugin_name: str, window_words: int, tokenizers: Tokenizers | None = None
    ) -> None:
        super().__init__(tokenizers or Tokenizers())
        self._window_words = window_words
        self._client, self._plugin_name = client, plugin_name

    def annotate(
        self,
        sentences: Iterable[Item],
        on_fault: FaultHandler = stop,
        *,
        as_text: bool = False,
        **options: Any,
    ) -> Iterator[Sentence | Item]:
        chosen, (items, tokenizer) = Options(**options), self.unsplit(sentences)
        with self._workers() as (start, ahead):

            def submit(_: set[str], function: Callable[..., Any], given: tuple[Any, ...]) -> Future:
                return start(function, *given)

            size = min(self._window_words, start(attrgetter("window_words")).result())
            job = submit, ahead, size, chosen, as_text, on_fault
            yield from hand_out(items, tokenizer, self, *job)

    @contextmanager
    def _tokenizing(self) -> Iterator[tuple[StartTokenizing, int]]:
        with self._workers() as (start, ahead):
            yield partial(start, tokenize_with), ahead

    @contextmanager
    def _workers(self) -> Iterator[tuple[Callable[..., Future], int]]:
        """A way to run a function of a worker's parser, and how many tasks keep them all busy."""
        # Two tasks for each thread, so that none waits for the network.
        ahead = 2 * max(1, sum(self._client.nthreads().values()))
        try:
            # Dask would search plain arguments for its own tasks, cell by cell.
            name = self._plugin_name
            yield lambda *work: _Task(self._client, partial(_with_parser, name, *work)), ahead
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


def _with_parser(plugin_name: str, function: Callable[..., Any], *given: Any) -> Any:
    return function(cast(_Models, distributed.get_worker().plugins[plugin_name]).parser(), *given)
