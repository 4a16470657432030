"""How words and given tags reach a model, whether it is an archive or an export."""

from collections.abc import Iterable

from hierparse.treebank.sentence import BLANK, Sentence

# Embedders that bring their own dictionary see this many characters of a word.
MAX_SPELLING = 64


def shorten(word: str, max_characters: int) -> str:
    """A longer word loses its middle, which keeps its prefix and its suffix."""
    half = max_characters // 2
    return word if len(word) <= max_characters else word[:half] + word[-half:]


def require_tags(sentences: Iterable[Sentence], column: str) -> None:
    for sentence in sentences:
        if set(sentence.column(column)) == {BLANK}:
            raise sentence.error(
                f"this model takes {column.upper()} tags as input, and the sentence has none; "
                "tag it first, as in `hierparse parse -m TAGGER -m PARSER`"
            )
