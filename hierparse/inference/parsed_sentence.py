from collections.abc import Iterable
from typing import Any

from conllu import TokenList

from hierparse import files
from hierparse.files import PathLike
from hierparse.treebank.documents import Document
from hierparse.treebank.sentence import Sentence, with_alternatives
from hierparse.treebank.streams import seldom_collecting


class ParsedSentence(TokenList):
    """A `conllu.TokenList` that knows its document, and that a notebook shows as an arc diagram."""

    document: Document | None = None

    @classmethod
    def of(cls, sentence: Sentence | TokenList) -> "ParsedSentence":
        tokens = sentence.to_token_list() if isinstance(sentence, Sentence) else sentence
        parsed = cls(tokens, tokens.metadata)
        parsed.document = getattr(sentence, "document", None)
        return parsed

    def to_svg(self) -> str:
        # jinja2 is slow to import.
        from hierparse.writing.arc_diagram import draw_sentence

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


def to_token_lists(sentences: Iterable[Sentence]) -> list[TokenList]:
    """Each sentence is followed by its next best trees."""
    with seldom_collecting():
        return list(map(ParsedSentence.of, with_alternatives(sentences)))


def draw(sentence: Sentence | TokenList) -> ParsedSentence:
    """A sentence that was read, with the `to_svg` and `save_svg` of one that was parsed."""
    return ParsedSentence.of(sentence)
