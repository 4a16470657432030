"""`nlp.add_pipe("hierparse")`. spaCy imports this for every pipeline, so it loads nothing heavy."""

import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional, Union

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from hierparse import files
from hierparse.errors import HierparseError
from hierparse.files import PathLike
from hierparse.inference.spacy.chunks import noun_chunks
from hierparse.inference.spacy.docs import (
    DocAlignment,
    annotate_doc,
    retokenized,
    with_spacys_tokens,
)
from hierparse.languages.catalogue import MODELS, find_model, model_for
from hierparse.languages.names import AUTO, UNSPECIFIED, code_of_treebank
from hierparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

_LEXICON = "lexicon"


@Language.factory(
    "hierparse",
    default_config={"model": None, "tokens": "spacy", "lexicon": None},
    assigns=[f"token.{name}" for name in "lemma pos tag morph head dep is_sent_start".split()],
)
def make_component(
    nlp: Language,
    name: str,
    model: Optional[Union[str, list[str]]],  # noqa: UP007
    tokens: str,
    lexicon: Optional[str],  # noqa: UP007
) -> Any:
    """model: an archive or an export, or several to run in order; by default the bundled one
        for the pipeline's language.
    tokens: `spacy` keeps the document's tokens, and `model` replaces them by the model's own.
    lexicon: as in `Parser.load`. It changes the tokens only if they are the model's.
    """
    models = [model] if isinstance(model, str) else model or []
    nlp.vocab.get_noun_chunks = noun_chunks
    language = nlp.lang or UNSPECIFIED
    return Component(models, tokens, language, lexicon, name, nlp.default_error_handler)


class Component:
    """Annotates spaCy documents. `language` is the pipeline's, and `xx` tells each document's."""

    def __init__(
        self,
        models: Sequence[PathLike],
        tokens: str,
        language: str,
        lexicon: PathLike | None = None,
        name: str = "hierparse",
        error_handler: ErrorHandler = raise_error,
    ) -> None:
        if tokens not in ("spacy", "model"):
            raise HierparseError(f"tokens must be 'spacy' or 'model', not {tokens!r}")
        self._models, self._tokens, self._language = models, tokens, language
        self._lexicon, self.name, self._error_handler = lexicon, name, error_handler
        self._saved: dict[str, bytes] = {}  # the files of a pipeline that was loaded

    @cached_property
    def parser(self) -> "Parser":
        """Loaded on first use, since a saved pipeline's config names files that may be gone."""
        from hierparse.inference.bundled import BundledModels
        from hierparse.inference.parser import Parser

        with tempfile.TemporaryDirectory() as folder:
            paths = self._files()
            for name, content in self._saved.items():
                paths[name] = Path(folder, name)
                Path(folder, name).write_bytes(content)
            lexicon = paths.pop(_LEXICON, None)
            if self._models:
                return Parser.load(*paths.values(), lexicon=lexicon)
            bundled = BundledModels({name: paths[name] for name in paths.keys() & self._saved})
            return Parser.of_bundled(bundled, self._language_to_name, lexicon=lexicon)

    @property
    def _language_to_name(self) -> str | None:
        """A model's own comes first, since a pipeline's may be there only for its tokenizer."""
        languages = self.parser.tokenizers.languages if self._models else None
        if self._language == UNSPECIFIED and (not languages or languages.has_several()):
            return AUTO
        return (languages.own_language() if languages else None) or self._language

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            try:
                annotated: Iterable[Doc] = self._annotate(batch)
            except Exception:
                annotated = self._one_by_one(batch)
            yield from annotated

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def to_bytes(self, **_: Any) -> bytes:
        return bytes(srsly.msgpack_dumps(self._contents()))

    def from_bytes(self, content: bytes, **_: Any) -> "Component":
        return self._restore(srsly.msgpack_loads(content))

    def to_disk(self, path: Path, **_: Any) -> None:
        """The saved pipeline gets a copy of each file, so that it can be moved."""
        for name, content in self._contents().items():
            with files.replacing(path / name) as scratch:
                scratch.write_bytes(content)

    def from_disk(self, path: Path, **_: Any) -> "Component":
        """A bundled model that was saved with the pipeline comes before the installed one."""
        bundled = [name for name in MODELS if not self._models and (path / name).exists()]
        names = [*bundled, *(name for name in self._files() if name not in MODELS)]
        return self._restore({name: (path / name).read_bytes() for name in names})

    def _files(self) -> dict[str, PathLike]:
        """The files that it needs, under the names that they are saved with."""
        named: dict[str, PathLike] = {f"model_{k}": path for k, path in enumerate(self._models)}
        if not named:
            saved = [model for name, model in MODELS.items() if name in self._saved]
            own = [model_for(code_of_treebank(self._language), saved)]
            needed = (saved or MODELS.values()) if self._language == UNSPECIFIED else own
            named = {model.name: model.export for model in needed}
        return named | ({_LEXICON: self._lexicon} if self._lexicon else {})

    def _contents(self) -> dict[str, bytes]:
        def read(name: str, path: PathLike) -> bytes:
            found = files.local_path(path) if name == _LEXICON else find_model(path)
            return (found / "model.tar.gz" if found.is_dir() else found).read_bytes()

        paths = self._files().items()
        return {n: self._saved[n] if n in self._saved else read(n, path) for n, path in paths}

    def _restore(self, saved: dict[str, bytes]) -> "Component":
        # Only known names are kept, as each becomes the name of a file.
        known = [*(() if self._models else MODELS), *self._files()]
        self._saved = {name: saved[name] for name in known if name in saved}
        vars(self).pop("parser", None)
        return self

    def _annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        texts = (doc.text for doc in docs)
        split = self.parser.split_texts(texts, self._language_to_name, offsets=True)
        aligned = list(map(self._align, docs, split))
        parsed = iter(list(self.parser.annotate(s for _, own, _ in aligned for s in own)))
        return [
            annotate_doc(doc, list(itertools.islice(parsed, len(sentences))), tokens)
            for doc, sentences, tokens in aligned
        ]

    def _one_by_one(self, docs: Sequence[Doc]) -> Iterator[Doc]:
        """Annotates each document alone, so that passing over a bad one loses no other."""
        for doc in docs:
            try:
                annotated = self(doc)
            except Exception as error:
                self._error_handler(self.name, self, [doc], error)
            else:
                yield annotated

    def _align(self, doc: Doc, sentences: list[Sentence]) -> DocAlignment:
        align = retokenized if self._tokens == "model" else with_spacys_tokens
        return align(doc, sentences)
