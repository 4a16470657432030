"""`nlp.add_pipe("hierparse")`. spaCy imports this for every pipeline, so it loads nothing heavy."""

import itertools
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional, Union

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from hierparse.errors import HierparseError
from hierparse.files import PathLike, local_path
from hierparse.files.model_archive import find_model
from hierparse.inference.spacy_docs import Alignment, annotate_doc, retokenized, with_spacys_tokens
from hierparse.languages import AUTO, UNSPECIFIED
from hierparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser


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
    return Component(models, tokens, nlp.lang or "xx", lexicon)


class Component:
    """Annotates spaCy documents. `language` is the pipeline's, and `xx` tells each document's."""

    def __init__(
        self,
        models: Sequence[PathLike],
        tokens: str,
        language: str,
        lexicon: PathLike | None = None,
    ) -> None:
        if tokens not in ("spacy", "model"):
            raise HierparseError(f"tokens must be 'spacy' or 'model', not {tokens!r}")
        self._models, self._tokens, self._language = models, tokens, language
        self._lexicon = lexicon

    @cached_property
    def parser(self) -> "Parser":
        """Loaded on first use, since a saved pipeline's config names files that may be gone."""
        from hierparse.inference.parser import Parser

        language = None if self._models else self._language_to_name
        return Parser.load(*self._models, language=language, lexicon=self._lexicon)

    @property
    def _language_to_name(self) -> str | None:
        """A model's own comes first, since a pipeline's may be there only for its tokenizer."""
        languages = self.parser.tokenizers.languages if self._models else None
        if self._language == UNSPECIFIED and (not languages or languages.multilingual()):
            return AUTO
        return (languages and languages.own_language()) or self._language

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            texts = (doc.text for doc in batch)
            split = self.parser.split_texts(texts, self._language_to_name, offsets=True)
            aligned = list(map(self._align, batch, split))
            parsed = self.parser.annotate(s for _, sentences, _ in aligned for s in sentences)
            for doc, sentences, tokens in aligned:
                yield annotate_doc(doc, list(itertools.islice(parsed, len(sentences))), tokens)

    def to_disk(self, path: Path, **_: Any) -> None:
        """The saved pipeline gets a copy of each file, so that it can be moved."""
        path.mkdir(exist_ok=True)
        for number, model in enumerate(map(find_model, self._models)):
            _copy(model / "model.tar.gz" if model.is_dir() else model, path / f"model_{number}")
        if self._lexicon:
            _copy(local_path(self._lexicon), path / "lexicon")

    def from_disk(self, path: Path, **_: Any) -> "Component":
        self._models = [path / f"model_{number}" for number in range(len(self._models))]
        self._lexicon = path / "lexicon" if self._lexicon else None
        vars(self).pop("parser", None)
        return self

    def _align(self, doc: Doc, sentences: list[Sentence]) -> Alignment:
        align = retokenized if self._tokens == "model" else with_spacys_tokens
        return align(doc, sentences)


def _copy(source: Path, copy: Path) -> None:
    if not (copy.exists() and copy.samefile(source)):
        shutil.copyfile(source, copy)
