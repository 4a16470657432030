"""One parsed sentence as an SVG picture, drawn as the report draws its trees."""

import re
import unicodedata
from collections.abc import Sequence

from hierparse.evaluation.arc_diagram import lay_out_alone
from hierparse.evaluation.templating import template

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def draw_sentence(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int | None], relations: Sequence[str]
) -> str:
    """A word whose head is None has no arc."""
    tree = {"words": words, "upos": tags, "head": heads, "deprel": relations}
    layout = lay_out_alone(tree, _is_right_to_left("".join(words)))
    return _NOT_XML.sub("\ufffd", template("sentence.svg").render(tree, layout=layout))


def _is_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(character) for character in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")
