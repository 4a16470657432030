import io
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from conllu import TokenList

from hierparse.errors import FaultHandler, stop
from hierparse.inference.stages import Stage, load_stage, model_paths
from hierparse.inference.streaming import Outcomes, annotate_stream, isolating_faults
from hierparse.treebank.files import PathLike
from hierparse.treebank.plain_text import parse_text
from hierparse.treebank.sentence import Sentence


class Parser:
    """One trained model, or several that run in order, such as a tagger and then a parser."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages

    @classmethod
    def load(cls, *models: PathLike, cuda_device: int | None = None) -> "Parser":
        """Load archives or exports by path or URL, or else the bundled English model.

        `cuda_device=-1` keeps them off the GPU.
        """
        return cls([load_stage(path, cuda_device) for path in model_paths(models)])

    def parse(self, sentences: Iterable[Sequence[str] | TokenList]) -> list[TokenList]:
        """Parse lists of words, or `TokenList`s, which may carry tags."""
        inputs = (_to_sentence(words, number) for number, words in enumerate(sentences, start=1))
        return [sentence.to_token_list() for sentence in self.annotate(inputs)]

    def parse_text(self, text: str, language: str = "en") -> list[TokenList]:
        """Split running text with spaCy's rules for `language`, and parse it."""
        lines = enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), start=1)
        sentences = self.annotate(parse_text(lines, "<text>", language))
        return [sentence.to_token_list() for sentence in sentences]

    def annotate(
        self, sentences: Iterable[Sentence], on_fault: FaultHandler = stop
    ) -> Iterator[Sentence]:
        """Stream annotated sentences in their order, with all else kept as it was read.

        If `on_fault` returns, a sentence that a model refuses comes out unchanged.
        """
        threads = min(stage.threads for stage in self._stages)
        size = max(stage.window_words for stage in self._stages)
        with ThreadPoolExecutor(threads) as pool:
            yield from annotate_stream(
                sentences, self.annotate_window, pool, threads, size, on_fault
            )

    def annotate_window(self, window: list[Sentence]) -> Outcomes:
        """Annotate in this thread. A sentence that a model refuses comes back as the reason."""
        return isolating_faults(self._run_stages)(window)

    def _run_stages(self, sentences: list[Sentence]) -> list[Sentence]:
        for stage in self._stages:
            sentences = stage.annotate(sentences)
        return sentences


def _to_sentence(words: Sequence[str] | TokenList, number: int) -> Sentence:
    if isinstance(words, TokenList):
        return Sentence.from_token_list(words, "<sentences>", number)
    return Sentence.from_words(words, source="<sentences>", line=number)
