"""A treebank's running text, and `udeval`'s scores for a model from that or from words."""

from pathlib import Path

from udtools import udeval

from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.running_text import running_text

METRICS = (
    *("Tokens", "Words", "Sentences"),
    *("UPOS", "XPOS", "Lemmas", "UFeats", "UAS", "LAS", "MLAS", "BLEX"),
)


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
