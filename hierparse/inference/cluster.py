"""Annotates on Dask workers. Only this process touches files, so workers need no shared disk."""

import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import PathLike
from hierparse.inference.parser import Parser
from hierparse.inference.stages import cpu_window_words, model_paths
from hierparse.inference.streaming import Outcomes, annotate_stream
from hierparse.treebank.sentence import Sentence

try:
    import distributed
except ImportError as error:
    raise HierparseError("this needs Dask: run `pip install 'dask[distributed]'`") from error


class Cluster:
    """Has the `annotate` of a `Parser`, and gives the same result."""

    def __init__(self, client: Any, plugin_name: str, window_words: int) -> None:
        self._window_words = window_words
        self._client, self._plugin_name = client, plugin_name

    def annotate(
        self, sentences: Iterable[Sentence], on_fault: FaultHandler = stop, **options: Any
    ) -> Iterator[Sentence]:
        # Two windows for each thread, so that none waits for the network.
        ahead = 2 * max(1, sum(self._client.nthreads().values()))
        annotate, executor = (
            partial(_annotate, self._plugin_name, Options(**options)),
            self._client.get_executor(pure=False),
        )
        try:
            yield from annotate_stream(
                sentences, annotate, executor, ahead, self._window_words, on_fault
            )
        except distributed.KilledWorker as error:
            raise HierparseError(f"workers keep dying: {error}") from error


@contextmanager
def open_cluster(
    models: Sequence[PathLike] = (),
    scheduler: str | None = None,
    workers: int | None = None,
    cuda_device: int | None = None,
) -> Iterator[Cluster]:
    """Join the `scheduler`, or start `workers` local processes, and load the models on each."""
    paths = model_paths(models)
    plugin = _Models(paths, cuda_device)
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
        yield Cluster(client, plugin.name, max(map(cpu_window_words, paths)))


class _Models(distributed.WorkerPlugin):
    """The scheduler hands this to every worker once, also to those that join or restart."""

    def __init__(self, paths: Sequence[Path], cuda_device: int | None) -> None:
        self.name = f"hierparse-{uuid.uuid4().hex}"
        for path in paths:
            if path.is_dir():
                raise InputError(path, None, "a folder cannot be sent to workers; name its archive")
        self._models = [(path.name, path.read_bytes()) for path in paths]
        self._cuda_device = cuda_device

    def setup(self, worker: Any) -> None:
        with tempfile.TemporaryDirectory() as folder:
            copies = []
            for number, (name, content) in enumerate(self._models):
                copies.append(Path(folder, f"{number}_{name}"))
                copies[-1].write_bytes(content)
            self.parser = Parser.load(*copies, cuda_device=self._cuda_device)


def _annotate(plugin_name: str, options: Options, window: list[Sentence]) -> Outcomes:
    models = cast(_Models, distributed.get_worker().plugins[plugin_name])
    return models.parser.window_annotator(options)(window)
