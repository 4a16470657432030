from typing import Any

from conllu import TokenList

from hierparse import files
from hierparse.files import PathLike


class ParsedSentence(TokenList):
    """A `conllu.TokenList` that a notebook shows as an arc diagram."""

    def to_svg(self) -> str:
        from hierparse.evaluation.sentence_drawing import draw_sentence  # jinja2 is slow to import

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
