"""The text that a treebank was made from."""

from collections.abc import Iterable, Iterator

from hierparse.treebank.documents import opens_paragraph
from hierparse.treebank.layout import Row
from hierparse.treebank.sentence import FORM, ID, MISC, Sentence


def running_text(sentences: Iterable[Sentence]) -> str:
    """Tokens are joined by SpaceAfter, across sentences too. Only paragraphs are set apart."""
    paragraphs = [""]
    for sentence in sentences:
        if opens_paragraph(sentence.comments):
            paragraphs.append("")
        for token in tokens_of(sentence):
            paragraphs[-1] += token[FORM] + ("" if "SpaceAfter=No" in token[MISC] else " ")
    return "\n\n".join(text.rstrip(" ") for text in paragraphs if text) + "\n"


def tokens_of(sentence: Sentence) -> Iterator[Row]:
    covered = 0
    for row in sentence.rows:
        if "-" in row[ID]:
            covered = int(row[ID].partition("-")[2])
            yield row
        elif row[ID].isdigit() and int(row[ID]) > covered:
            yield row
