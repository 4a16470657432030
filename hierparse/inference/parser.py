import io
from collections.abc import Callable, Iterable, Iterator, Sequence

from conllu import TokenList

from hierparse.errors import HierparseError
from hierparse.inference.archives import load_predictor
from hierparse.treebank.files import PathLike
from hierparse.treebank.plain_text import parse_text
from hierparse.treebank.sentence import Sentence

Stage = Callable[[Sequence[Sentence]], list[Sentence]]

# Sentences are sorted by length within this many words, which bounds memory.
_WINDOW_WORDS = 50_000


class Parser:
    """One trained model, or several that run in order, such as a tagger and then a parser."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages

    @classmethod
    def load(cls, *models: PathLike, cuda_device: int | None = None) -> "Parser":
        """Load archives by path or URL. `cuda_device=-1` keeps them off the GPU."""
        if not models:
            raise HierparseError("name a model: the model.tar.gz that `allennlp train` wrote")
        return cls([load_predictor(model, cuda_device).annotate for model in models])

    def parse(self, sentences: Iterable[Sequence[str] | TokenList]) -> list[TokenList]:
        """Parse lists of words, or `TokenList`s, which may carry tags."""
        inputs = (_to_sentence(words, number) for number, words in enumerate(sentences, start=1))
        return [sentence.to_token_list() for sentence in self.annotate(inputs)]

    def parse_text(self, text: str, language: str = "en") -> list[TokenList]:
        """Split running text with spaCy's rules for `language`, and parse it."""
        lines = enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), start=1)
        sentences = self.annotate(parse_text(lines, "<text>", language))
        return [sentence.to_token_list() for sentence in sentences]

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Stream annotated sentences in their order, with all else kept as it was read."""
        for window in _windows(sentences):
            for stage in self._stages:
                window = stage(window)
            yield from window


def _to_sentence(words: Sequence[str] | TokenList, number: int) -> Sentence:
    if isinstance(words, TokenList):
        return Sentence.from_token_list(words, "<sentences>", number)
    return Sentence.from_words(words, source="<sentences>", line=number)


def _windows(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    window: list[Sentence] = []
    words = 0
    for sentence in sentences:
        window.append(sentence)
        words += len(sentence)
        if words >= _WINDOW_WORDS:
            yield window
            window, words = [], 0
    if window:
        yield window
