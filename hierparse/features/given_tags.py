from collections.abc import Iterable

from hierparse.treebank.sentence import BLANK, Sentence


def require_tags(sentences: Iterable[Sentence], column: str) -> None:
    for sentence in sentences:
        if set(sentence.column(column)) == {BLANK}:
            raise sentence.error(
                f"this model takes {column.upper()} tags as input, and the sentence has none; "
                "tag it first, as in `hierparse parse -m TAGGER -m PARSER`"
            )
