"""A treebank's running text, and `udeval`'s scores for a model from that or from words."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from udtools import udeval

from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.layout import Row
from hierparse.treebank.sentence import FORM, ID, MISC, Sentence

METRICS = (
    *("Tokens", "Words", "Sentences"),
    *("UPOS", "XPOS", "Lemmas", "UFeats", "UAS", "LAS", "MLAS", "BLEX"),
)


def running_text(sentences: Iterable[Sentence]) -> str:
    """Tokens are joined by SpaceAfter, across sentences too. Only paragraphs are set apart."""
    paragraphs = [""]
    for sentence in sentences:
        if any(comment.startswith(("# newpar", "# newdoc")) for comment in sentence.comments):
            paragraphs.append("")
        for token in _tokens(sentence):
            paragraphs[-1] += token[FORM] + ("" if "SpaceAfter=No" in token[MISC] else " ")
    return "\n\n".join(text.rstrip(" ") for text in paragraphs if text) + "\n"


def score_from_words(parser: Parser, gold: Path, folder: Path) -> dict[str, float]:
    predicted = folder / f"{gold.stem}_from_words.conllu"
    write_treebank(parser.annotate(read_treebank(gold)), predicted)
    return official_scores(gold, predicted)


def score_from_text(parser: Parser, gold: Path, folder: Path) -> dict[str, float]:
    text, predicted = (folder / f"{gold.stem}_from_text.{end}" for end in ("txt", "conllu"))
    text.write_text(running_text(read_treebank(gold)), encoding="utf-8")
    write_treebank(parser.annotate(parser.read([text], "text")), predicted)
    return official_scores(gold, predicted)


def official_scores(gold: Path, predicted: Path) -> dict[str, float]:
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, predicted)))
    return {metric: round(100 * scores[metric].f1, 2) for metric in METRICS}


def _tokens(sentence: Sentence) -> Iterator[Row]:
    covered = 0
    for row in sentence.rows:
        if "-" in row[ID]:
            covered = int(row[ID].partition("-")[2])
            yield row
        elif row[ID].isdigit() and int(row[ID]) > covered:
            yield row
